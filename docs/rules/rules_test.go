package rules_test

import (
	"fmt"
	"strings"

	"github.com/qualitygate/qualitygate/docs/rules"
)

func ExamplePage() {
	title, _, _ := strings.Cut(rules.Page("dircap"), "\n")
	fmt.Println(title)
	// Output: # dircap
}
