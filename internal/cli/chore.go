package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
)

// chore makes the action of a command that checks code in order to write files.
// Findings do not fail it.
func chore(do func(context.Context, *job) error) cli.ActionFunc {
	return func(ctx context.Context, cmd *cli.Command) error {
		r := gate{name: cmd.Name, check: do}.run(ctx, cmd)
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		for _, warning := range r.Warnings {
			fmt.Fprintln(os.Stderr, report.StyleFor(os.Stderr).Yellow("warning:"), report.Inline(warning))
		}
		var text []byte
		for _, note := range r.Notes {
			text = fmt.Appendln(text, note)
		}
		_, err := os.Stdout.Write(text)
		r.AddError(err)
		if r.WriteErrors(os.Stderr); len(r.Problems) > 0 {
			return exitCode(report.Unchecked)
		}
		return nil
	}
}

// say adds a line to what a chore prints, or to a gate's summary.
func (j *job) say(format string, args ...any) {
	j.report.Notes = append(j.report.Notes, fmt.Sprintf(format, args...))
}

// shown spells a path for such a line.
func (j *job) shown(path string) string { return report.Inline(source.Rel(j.report.Dir, path)) }
