package cli

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"
)

func runCommand() *cli.Command {
	return &cli.Command{Name: "run", Action: func(context.Context, *cli.Command) error { return errors.New("not implemented") }}
}
