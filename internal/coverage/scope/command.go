package scope

import (
	"os"
	"path/filepath"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/git"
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

	env := git.Unbind(os.Environ(), nil)
	if inWorkspace && p.Work == "" {
		env = p.Env()
	}
	return append(env, "PWD="+s.Dir(p))
}
