package cli

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"
)

func initCommand() *cli.Command {
	return &cli.Command{Name: "init", Action: func(context.Context, *cli.Command) error { return errors.New("not implemented") }}
}
