package cli

import (
	"context"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/lsp"
)

func lspCommand() *cli.Command {
	return &cli.Command{
		Name:      "lsp",
		Usage:     "show findings in an editor, as a language server beside gopls",
		UsageText: "qualitygate lsp [flags]",
		Description: `Speaks the Language Server Protocol on stdin and stdout. An editor starts it. It
checks the packages of the open files as the static gate would, with their
unsaved text. The flags are those of that gate.`,
		Flags: append(staticFlags(), configFlag(),
			// Some clients add this to any command.
			&cli.BoolFlag{Name: "stdio", Hidden: true}),
		Action: serveEditor,
	}
}

func serveEditor(ctx context.Context, cmd *cli.Command) error {
	dir, _ := os.Getwd() // without one, a relative path in a flag is reported as missing
	opts := lsp.Options{Rules: rules(cmd), Request: engine.Request{Config: pathFlag(cmd, "config", dir), Tags: cmd.String("tags"), NoCache: cmd.Bool("no-cache")}}
	if opts.Rules.Golangci != nil {
		opts.Rules.Golangci = new(pathFlag(cmd, "golangci", dir))
	}

	// What a linter prints must not reach the protocol.
	out := os.Stdout
	os.Stdout = os.Stderr
	if !lsp.Serve(ctx, os.Stdin, out, opts) {
		return exitCode(1)
	}
	return nil
}
