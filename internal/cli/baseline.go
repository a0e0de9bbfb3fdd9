package cli

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"
)

func baselineCommand() *cli.Command {
	return &cli.Command{Name: "baseline", Action: func(context.Context, *cli.Command) error { return errors.New("not implemented") }}
}
