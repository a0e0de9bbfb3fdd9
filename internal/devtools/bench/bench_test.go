//go:build unix

package bench

import (
	"flag"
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

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

var (
	dirFlag  = flag.String("dir", "", "the module to measure on, which is copied first")
	editFlag = flag.String("edit", "", "the file in it, of a much-imported package, whose first function gets edited")
	runsFlag = flag.Int("runs", 7, "runs of each tool in the cases that take seconds")
	slowFlag = flag.Int("slow", 1, "runs of each tool in the cases that take minutes")
)

// A site is a copy of the project, with caches of its own for all the tools.
type site struct {
	b                *testing.B
	dir, ours, state string
}

// BenchmarkPeers prints one table. The cases build on each other's caches.
func BenchmarkPeers(b *testing.B) {
	if *dirFlag == "" {
		b.Fatal("name a module: make bench DIR=path")
	}
	s := newSite(b)
	gate := tool{"qualitygate", s.dir, []string{s.ours, "--only", "gate", "--no-cache", "./..."}}
	full := tool{"qualitygate", s.dir, []string{s.ours, "./..."}}
	jscpd := tool{"jscpd", s.dir, []string{"jscpd", "--format", "go", "--min-tokens", "100", "--min-lines", "10", "--silent", "."}}
	syntax := s.golangci("gocyclo, gocognit, dupl, godoclint")
	all := s.golangci("gocyclo, gocognit, dupl, godoclint, govet, staticcheck, unused")

	fmt.Println("\n| Case | Runs | qualitygate | Peak | Peer | Its time | Its peak | Ratio |\n|---|---|---|---|---|---|---|---|")
	b.Run("gate", func(*testing.B) {
		s.compare("`--only gate`, no cache", *runsFlag, func() { s.forget("lint") }, gate, jscpd, syntax)
	})
	b.Run("tenfold", func(*testing.B) {
		s.compare("`--only gate`, ten times the source", *runsFlag, func() {},
			tool{"qualitygate", s.tenfold(), gate.args}, tool{"itself, on the source once", s.dir, gate.args})
	})
	b.Run("cold", func(*testing.B) {
		s.compare("Full gate, all caches empty", *slowFlag, func() { s.forget("go", "lint", "ours") }, full, all)
	})
	b.Run("warm", func(*testing.B) {
		s.measure(all) // fills Go's build cache, if the last case has not
		s.compare("Full gate, only Go's build cache warm", *slowFlag, func() { s.forget("lint", "ours") }, full, all)
		s.measure(full)
		s.compare("Full gate, nothing changed", *runsFlag, func() {}, full, all)
		if *editFlag != "" {
			s.compare("Full gate, one function body edited", *slowFlag, s.editor(), full, all)
		}
	})
}

func newSite(b *testing.B) *site {
	s := &site{b: b, dir: b.TempDir(), ours: filepath.Join(b.TempDir(), "qualitygate"), state: b.TempDir()}
	if out, err := exec.Command("go", "build", "-o", s.ours, "../../../cmd/qualitygate").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	s.copy(s.dir, func(string) bool { return true })
	s.measure(tool{"go", s.dir, []string{"go", "mod", "download"}})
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
		testenv.Must(s.b, err)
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

// golangci gives the peer with rules like ours, and with no cap on what it prints.
func (s *site) golangci(linters string) tool {
	config := filepath.Join(s.b.TempDir(), "golangci.yml")
	testenv.Must(s.b, os.WriteFile(config, []byte(`version: "2"
linters:
  default: none
  enable: [`+linters+`]
  settings:
    gocyclo: {min-complexity: 16}
    gocognit: {min-complexity: 16}
    dupl: {threshold: 100}
    godoclint: {default: none, enable: [require-doc, require-pkg-doc]}
issues: {max-issues-per-linter: 0, max-same-issues: 0}
`), 0o666))
	name := fmt.Sprintf("golangci-lint, %d linters", strings.Count(linters, ",")+1)
	return tool{name, s.dir, []string{"golangci-lint", "run", "--allow-parallel-runners", "--config", config, "./..."}}
}

func (s *site) forget(caches ...string) {
	for _, name := range caches {
		testenv.Must(s.b, os.RemoveAll(filepath.Join(s.state, name)))
	}
}

// editor gives a function that adds a line to a function's body, a new one each
// time that both tools have had their turn.
func (s *site) editor() func() {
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
	turns := 0
	return func() {
		testenv.Must(s.b, os.WriteFile(path, fmt.Appendf(nil, "%s\n_ = %d;%s", text[:at], turns/2, text[at:]), 0o666))
		turns++
	}
}
