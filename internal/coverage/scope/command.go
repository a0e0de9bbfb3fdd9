package scope

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/qualitygate/qualitygate/internal/source"
)

// Dir gives the directory in which to run the go command for a project. Where it
// can, that is the working directory, which paths in the user's flags start from.
func (s *Scope) Dir(p *source.Project) string {
	if p.Dir == s.Set.Root {
		return s.Set.Dir
	}
	return p.Dir
}

// Env gives the environment for the go command in Dir. Tests inherit it, so it
// sets GOWORK only where a workspace would shut the project out.
func (s *Scope) Env(p *source.Project) []string {
	inWorkspace := filepath.IsAbs(os.Getenv("GOWORK"))
	for dir, below := p.Dir, ""; dir != below && !inWorkspace; dir, below = filepath.Dir(dir), dir {
		_, err := os.Stat(filepath.Join(dir, "go.work"))
		inWorkspace = err == nil
	}
	env := os.Environ()
	if inWorkspace && p.Work == "" {
		env = p.Env()
	}
	return append(env, "PWD="+s.Dir(p))
}

// Go makes a go command that works in the project.
func (s *Scope) Go(ctx context.Context, p *source.Project, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env = s.Dir(p), s.Env(p)
	return cmd
}

// Output runs a go command, and puts what it complains of in the error.
func Output(cmd *exec.Cmd) ([]byte, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("go %s: %w\n%s", cmd.Args[1], err, exit.Stderr)
	}
	return out, err
}
