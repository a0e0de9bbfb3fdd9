package cli

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"
)

func coverageCommand() *cli.Command {
	g := gate{name: "coverage", check: func(context.Context, *job) error { return errors.New("not implemented") }}
	return &cli.Command{Name: "coverage", Flags: g.flags(), Action: g.action}
}
