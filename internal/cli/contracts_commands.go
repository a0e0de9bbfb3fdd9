package cli

import "github.com/urfave/cli/v3"

// Commands gives the tree of commands, whose flags are among our own contracts.
func Commands() *cli.Command { return app() }
