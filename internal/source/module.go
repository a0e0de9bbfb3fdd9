package source

import (
	"cmp"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// A Module is a go.mod and the packages under it.
type Module struct {
	Project *Project
	Dir     string
	Path    string
	File    *modfile.File
	// Config is the config file that holds for the module, or "".
	Config string
	// Base is the directory that the config's globs are relative to.
	Base     string
	Packages []*Package
	// Unreadable has an error for each directory that could not be listed.
	Unreadable []error

	nested []string // the outermost modules inside this one
}

// ReadModule lists the module in dir with positions in the project's file set.
// It does not make the module a member of the project.
func (p *Project) ReadModule(dir string) (*Module, error) {
	m, err := p.emptyModule(dir)
	if err == nil {
		m.walk(dir, "")
	}
	return m, err
}

// OpenDir gives a set of just the package in dir, whose project seems to hold
// nothing else. It is for work on one package that must not list the module.
func OpenDir(dir string) (*Set, error) {
	s, err := Locate(Request{Dir: dir})
	if err != nil {
		return nil, err
	}
	root := enclosing(dir, "go.mod")
	if root == "" {
		return nil, s.noMatch(dir)
	}
	p, _, err := s.newProject(root)
	m, unread := p.emptyModule(root)
	entries, unlisted := os.ReadDir(dir)
	if err := cmp.Or(err, unread, unlisted); err != nil {
		return nil, err
	}
	m.Packages = []*Package{m.newPackage(dir, Rel(root, dir), entries)}
	p.Modules, s.Projects, s.Selected = []*Module{m}, []*Project{p}, m.Packages
	return s, nil
}

func (p *Project) emptyModule(dir string) (*Module, error) {
	name := filepath.Join(dir, "go.mod")
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	file, err := modfile.Parse(name, data, nil)
	if err != nil {
		return nil, modfileProblems(err)
	}
	if file.Module == nil {
		return nil, finding.Problemf(name, 1, "no module directive")
	}
	config, base, err := p.Set.configFor(dir, p.Dir)
	if err != nil {
		return nil, err
	}
	return &Module{Project: p, Dir: dir, Path: file.Module.Mod.Path, File: file, Config: config, Base: base}, nil
}

// Peers gives the modules of m's project that share its config, m among them.
// They are judged as one body of code.
func (m *Module) Peers() []*Module {
	return slices.DeleteFunc(slices.Clone(m.Project.Modules), func(o *Module) bool { return o.Config != m.Config })
}

// TooNew returns an error if the module is written in a later Go than the
// parser and type checker in this binary know.
func (m *Module) TooNew() error {
	if m.File.Go == nil || !NewerGo("go"+m.File.Go.Version) {
		return nil
	}
	return finding.Problemf(filepath.Join(m.Dir, "go.mod"), m.File.Go.Syntax.Start.Line,
		"the module needs %s", RebuildAdvice("go"+m.File.Go.Version))
}

// NewerGo reports whether a version such as "go1.27.3" is of a later language
// than the one that this binary was built with.
func NewerGo(v string) bool {
	own, _, _ := strings.Cut(runtime.Version(), " ")
	return version.IsValid(own) && version.Compare(version.Lang(v), version.Lang(own)) > 0
}

// RebuildAdvice ends a message about code that needs Go version v.
func RebuildAdvice(v string) string {
	return fmt.Sprintf("%s, but qualitygate was built with %s: rebuild it with %s or later, by `go install ./cmd/qualitygate` in its checkout",
		v, runtime.Version(), version.Lang(v))
}

func (m *Module) walk(dir, rel string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		m.Unreadable = append(m.Unreadable, err)
		return
	}
	if rel != "" && hasGoMod(entries) {
		m.nested = append(m.nested, dir)
		return
	}
	if pkg := m.newPackage(dir, rel, entries); len(pkg.Files) > 0 {
		m.Packages = append(m.Packages, pkg)
	}
	if path.Base(rel) == "vendor" {
		return // the directory itself can be a package; what it holds is vendored
	}
	for _, e := range entries {
		if sub := path.Join(rel, e.Name()); e.IsDir() && !hiddenDir(e.Name()) && !m.ignores(sub) {
			m.walk(filepath.Join(dir, e.Name()), sub)
		}
	}
}

func (m *Module) newPackage(dir, rel string, entries []fs.DirEntry) *Package {
	pkg := &Package{Module: m, Dir: dir, ImportPath: path.Join(m.Path, rel)}
	if m.Path == "std" {
		pkg.ImportPath = rel
	}
	for _, e := range entries {
		switch name := e.Name(); {
		case e.IsDir() || hidden(name):
		case strings.HasSuffix(name, ".go"):
			pkg.Files = append(pkg.Files, &File{Package: pkg, Path: filepath.Join(dir, name), Test: strings.HasSuffix(name, "_test.go")})
		case strings.EqualFold(path.Ext(name), ".s"):
			pkg.Assembly = append(pkg.Assembly, filepath.Join(dir, name))
		}
	}
	return pkg
}

// ignores applies go.mod's ignore directives: "./a" is the one at the module's
// root, and "a" is any so named.
func (m *Module) ignores(rel string) bool {
	return slices.ContainsFunc(m.File.Ignore, func(i *modfile.Ignore) bool {
		dir := path.Clean(strings.Trim(i.Path, "/"))
		return rel == dir || !strings.HasPrefix(i.Path, "./") && strings.HasSuffix(rel, "/"+dir)
	})
}

// ModulesBelow gives the directory of every module at or below dir, outside of
// the directories that the go command and package managers keep for themselves.
func ModulesBelow(dir string) []string {
	entries, _ := os.ReadDir(dir) // what cannot be listed is not known to hold a module
	var modules []string
	if hasGoMod(entries) {
		modules = append(modules, dir)
	}
	for _, e := range entries {
		if name := e.Name(); e.IsDir() && !hiddenDir(name) && name != "vendor" && name != "node_modules" {
			modules = append(modules, ModulesBelow(filepath.Join(dir, name))...)
		}
	}
	return modules
}

func hasGoMod(entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "go.mod" && !e.IsDir() })
}

func hidden(name string) bool { return name[0] == '.' || name[0] == '_' }

func hiddenDir(name string) bool { return hidden(name) || name == "testdata" }

// PassedOver reports whether "./..." leaves out the directory at a
// slash-separated path in a module, for the name of one of its elements.
func PassedOver(rel string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(rel, func(r rune) bool { return r == '/' }), hiddenDir)
}
