package cli

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"
)

func releaseCommand() *cli.Command {
	return &cli.Command{Name: "release", Action: func(context.Context, *cli.Command) error { return errors.New("not implemented") }}
}
