package source

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// A workspace is a go.work file, with its directories made absolute.
type workspace struct {
	file                  string
	members, replacements []string
}

// findWorkspace reads the go.work that the go command would use in dir. Where
// there is none, the workspace is empty.
func (s *Set) findWorkspace(dir string) (workspace, error) {
	file := cmp.Or(s.work, os.Getenv("GOWORK"))
	switch {
	case file == "off":
		return workspace{}, nil
	case file == "" || file == "auto":
		if dir = enclosing(dir, "go.work"); dir == "" {
			return workspace{}, nil
		}
		file = filepath.Join(dir, "go.work")
	case !filepath.IsAbs(file):
		return workspace{}, fmt.Errorf("GOWORK=%s is not an absolute path", file)
	}

	content, err := s.Snapshot.Read(file)
	if err != nil {
		return workspace{}, err
	}
	work, err := modfile.ParseWork(file, content.Text, nil)
	if err != nil {
		return workspace{}, modfileProblems(err)
	}

	var members []string
	for _, use := range work.Use {
		members = append(members, Abs(filepath.Dir(file), use.Path))
	}
	slices.Sort(members)
	return workspace{file, slices.Compact(members), replacements(filepath.Dir(file), work.Replace)}, nil
}

// Replacements gives the directories that go.mod puts in the place of modules.
func (m *Module) Replacements() []string { return replacements(m.Dir, m.File.Replace) }

func replacements(base string, list []*modfile.Replace) []string {
	var dirs []string
	for _, r := range list {
		if r.New.Version == "" {
			dirs = append(dirs, Abs(base, r.New.Path))
		}
	}
	return dirs
}

// Abs gives a path that may be relative to base as an absolute one.
func Abs(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

func modfileProblems(err error) error {
	list, _ := errors.AsType[modfile.ErrorList](err)
	var placed []error
	for _, e := range list {
		placed = append(placed, finding.Problemf(e.Filename, e.Pos.Line, "%v", e.Err))
	}
	return cmp.Or(errors.Join(placed...), err)
}
