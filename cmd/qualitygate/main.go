// Qualitygate tells a Go team whether its code may merge and ship.
// Run `qualitygate help` for its commands.
package main

import (
	"os"

	"github.com/qualitygate/qualitygate/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args))
}
