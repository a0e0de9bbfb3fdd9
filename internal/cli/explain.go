package cli

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"
)

func explainCommand() *cli.Command {
	return &cli.Command{Name: "explain", Action: func(context.Context, *cli.Command) error { return errors.New("not implemented") }}
}
