package cli

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"
)

func contractsCommand() *cli.Command {
	g := gate{name: "contracts", check: func(context.Context, *job) error { return errors.New("not implemented") }}
	return &cli.Command{Name: "contracts", Flags: g.flags(), Action: g.action}
}
