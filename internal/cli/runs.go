package cli

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"
)

func runsCommand() *cli.Command {
	return &cli.Command{Name: "runs", Action: func(context.Context, *cli.Command) error { return errors.New("not implemented") }}
}
