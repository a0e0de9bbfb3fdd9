package measure

import (
	"context"
	"fmt"
	"os"

	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/sys/git"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

// script runs the user's command in place of go test.
func (r *runner) script(ctx context.Context, run *record.Run) error {
	if err := r.instrument(); err != nil {
		return err
	}

	r.Progress.Set("running %s", r.Exec)
	out := r.newOutput()
	env := r.overlay.Env(git.Unbind(os.Environ(), nil), r.uncached()...)
	status, err := shell.Command{Line: r.Exec, Dir: r.scope.Set.Dir, Env: env, Stdout: out, Stderr: out}.Run(ctx)
	out.flush()
	if err != nil {
		return fmt.Errorf("--exec: %w", err)
	}
	if r.hits, err = r.overlay.TakeHits(); err != nil {
		return err
	}

	// A command may do anything, so it is not run a second time without probes.
	if status != 0 {
		run.Failure = fmt.Sprintf("the command exited with status %d", status)
		run.FailedTests = failedTests(out.parser.Failures())
	}
	return nil
}
