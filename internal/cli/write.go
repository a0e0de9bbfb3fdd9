package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/report"
)

// writeAction makes the action of a command that checks code in order to write
// files. Findings do not fail it.
func writeAction(parse parser) cli.ActionFunc {
	return func(ctx context.Context, cmd *cli.Command) error {
		r, err := runEngine(ctx, cmd, parse)
		if err != nil {
			return err
		}

		for _, warning := range r.Warnings {
			fmt.Fprintln(os.Stderr, report.StyleFor(os.Stderr).Yellow("warning:"), report.Inline(warning))
		}
		var text []byte
		for _, note := range r.Notes {
			text = fmt.Appendln(text, note)
		}
		_, err = os.Stdout.Write(text)
		r.AddError(err)
		if r.WriteErrors(os.Stderr); len(r.Problems) > 0 {
			return exitCode(report.Unchecked)
		}
		return nil
	}
}
