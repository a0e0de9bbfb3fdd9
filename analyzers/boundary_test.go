package analyzers_test

import (
	"fmt"

	"github.com/qualitygate/qualitygate/analyzers"
	"github.com/qualitygate/qualitygate/analyzers/boundary"
)

func ExampleNew_boundary() {
	all := analyzers.New(analyzers.Config{Boundary: boundary.Options{Layers: []boundary.Globs{{"web"}, {"store"}}}})
	fmt.Println(all[len(all)-1].Name)
	// Output: boundary
}
