//go:build unix

package bench

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

// A site is a copy of the project, with caches for each program.
type site struct {
	b *testing.B
	// state is the directory that holds it all, and dir the copy.
	state, dir string
	// ours is the path of the binary.
	ours string
}

func newSite(b *testing.B) *site {
	s := &site{b: b, state: *keepFlag, ours: *binaryFlag}
	if s.state == "" {
		s.state = b.TempDir()
	}
	if s.ours == "" {
		s.ours = filepath.Join(b.TempDir(), "qualitygate")
		if out, err := exec.Command("go", "build", "-o", s.ours, "../../../cmd/qualitygate").CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
	}

	s.dir = filepath.Join(s.state, "project")
	if _, err := os.Stat(s.dir); err != nil {
		s.copy(s.dir, func(string) bool { return true })
		s.measure(tool{"go", "go", s.dir, []string{"go", "mod", "download"}})
	}
	return s
}

// copy copies those of the project's files that keep accepts.
func (s *site) copy(to string, keep func(name string) bool) {
	testenv.Must(s.b, fs.WalkDir(os.DirFS(*dirFlag), ".", func(name string, e fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case e.Name() == ".git" && e.IsDir():
			return fs.SkipDir
		case e.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o777)
		case !e.Type().IsRegular() || !keep(name):
			return nil
		}

		data, err := os.ReadFile(filepath.Join(*dirFlag, name))
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, name), data, 0o666)
	}))
}

// tenfold makes a project with nine more copies of every Go file. All its code
// is then a clone, which is the hardest case for dupdetect.
func (s *site) tenfold() string {
	dir := s.b.TempDir()
	s.copy(dir, func(string) bool { return true })
	for i := range 9 {
		s.copy(filepath.Join(dir, fmt.Sprint("copy", i)), func(name string) bool { return strings.HasSuffix(name, ".go") })
	}
	return dir
}

// Each program has two caches: Go's, and its own.
const builds, results = "builds", "results"

func (s *site) cache(t tool, kind string) string { return filepath.Join(s.state, t.program, kind) }

// forget gives a function that empties these caches of a tool.
func (s *site) forget(kinds ...string) func(tool) {
	return func(t tool) {
		for _, kind := range kinds {
			testenv.Must(s.b, os.RemoveAll(s.cache(t, kind)))
		}
	}
}

// editor gives a function that adds a statement to a function's body, one that no
// cache has seen, and a function that takes it back.
func (s *site) editor() (edit func(tool), undo func()) {
	path := filepath.Join(s.dir, *editFlag)
	text, err := os.ReadFile(path)
	testenv.Must(s.b, err)
	file, err := parser.ParseFile(token.NewFileSet(), path, text, 0)
	testenv.Must(s.b, err)

	i := slices.IndexFunc(file.Decls, func(d ast.Decl) bool { _, ok := d.(*ast.FuncDecl); return ok })
	if i < 0 {
		s.b.Fatalf("%s has no function", *editFlag)
	}
	at := file.Decls[i].(*ast.FuncDecl).Body.Lbrace - file.FileStart + 1

	edit = func(tool) {
		edited := fmt.Appendf(nil, "%s\n_ = \"%d\";%s", text[:at], time.Now().UnixNano(), text[at:])
		testenv.Must(s.b, os.WriteFile(path, edited, 0o666))
	}
	return edit, func() { testenv.Must(s.b, os.WriteFile(path, text, 0o666)) }
}
