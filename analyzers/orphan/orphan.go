// Package orphan reports packages, files and exported names that nothing uses.
package orphan

import (
	"errors"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint/syntaxrule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// Options tune the rule. The zero value gives the defaults.
type Options struct {
	// Public makes every package that another module could import a root. Nil means true.
	Public *bool `yaml:"public"`
	// Exported also reports the unused exported names of those packages. Public must be false.
	Exported bool `yaml:"exported"`
	// Roots has globs for directories whose packages are roots too.
	Roots []string `yaml:"roots" check:"glob"`
	// Exclude has globs for files that draw no finding.
	Exclude []string `yaml:"exclude" check:"glob"`
}

// New returns the orphan analyzer.
func New(opts Options) *analysis.Analyzer {
	return syntaxrule.Rule{Name: "orphan", Exclude: opts.Exclude, Invalid: opts.validate(), Check: syntaxrule.ModuleWide(opts.scanModules)}.Analyzer()
}

func (o Options) validate() error {
	if o.Exported && o.public() {
		return errors.New("orphan.exported needs `public: false`: other modules may use a library's exported names")
	}
	for _, pattern := range o.Roots {
		if err := glob.Check(pattern); err != nil {
			return err
		}
	}
	return nil
}

func (o Options) public() bool { return o.Public == nil || *o.Public }

// A scan checks the packages of a module and its peers.
type scan struct {
	Options
	scope   syntaxrule.Scope
	checked []*source.Package
	graph   *graph
}

func (o Options) scanModules(scope syntaxrule.Scope) map[*source.Package][]finding.Finding {
	project := scope.Package.Module.Project
	s := &scan{Options: o, scope: scope, graph: newGraph(project.Packages())}
	for _, m := range scope.Package.Module.Peers() {
		s.checked = append(s.checked, m.Packages...)
	}

	found := s.check()
	// Other modules can only clear findings, so they are read only when there are some.
	if files := outsideUsers(project, found); len(files) > 0 {
		s.graph.add(files)
		found = s.check()
	}
	return found
}

func (s *scan) check() map[*source.Package][]finding.Finding {
	live := s.graph.reach(s.roots())
	lists := parallel.Map(s.checked, func(pkg *source.Package) []finding.Finding {
		if live[pkg] {
			return s.orphansIn(pkg)
		}
		return []finding.Finding{s.orphanPackage(pkg)}
	})

	found := map[*source.Package][]finding.Finding{}
	for i, list := range lists {
		if len(list) > 0 {
			found[s.checked[i]] = list
		}
	}
	return found
}

// roots gives the packages, and the single files, that need no importer.
func (s *scan) roots() (packages []*source.Package, files []*source.File) {
	checked := map[*source.Package]bool{}
	for _, pkg := range s.checked {
		checked[pkg] = true
		if s.isRoot(pkg) {
			packages = append(packages, pkg)
		}
	}

	for file := range s.graph.files {
		// A generator is a program of its own, wherever it lies.
		if !checked[file.Package] || file.Standalone() || !file.Test && file.Syntax().Name.Name == "main" {
			files = append(files, file)
		}
	}
	return packages, files
}

func (s *scan) isRoot(pkg *source.Package) bool {
	if pkg.Name() == "main" || glob.Any(s.Roots, pkg.Rel()) || s.public() && pkg.Importable() || isTestSuite(pkg) {
		return true
	}
	// What cannot be reported is not dead either, and neither is what it imports.
	return !slices.ContainsFunc(members(pkg), func(file *source.File) bool { return s.scope.Checks(file) && hasCode(file) })
}

// members gives the files that make up the package when it is imported.
func members(pkg *source.Package) []*source.File {
	name := pkg.Name()
	return slices.DeleteFunc(slices.Clone(pkg.Files), func(file *source.File) bool {
		return file.Test || file.Standalone() || file.Syntax().Name.Name != name
	})
}

// hasCode is false for a file with only a package comment, and for one that
// only pins tools by imports under a build tag.
func hasCode(file *source.File) bool {
	if file.Constraint() == nil {
		return len(file.Syntax().Decls) > 0
	}
	return slices.ContainsFunc(file.Syntax().Decls, func(decl ast.Decl) bool {
		d, ok := decl.(*ast.GenDecl)
		return !ok || d.Tok != token.IMPORT
	})
}

func (s *scan) orphanPackage(pkg *source.Package) finding.Finding {
	files := members(pkg)
	first := files[slices.IndexFunc(files, s.scope.Checks)]
	why := "is imported by no other package"
	if slices.ContainsFunc(s.graph.importers[pkg], func(by importer) bool { return by.file.Package != pkg }) {
		why = "is imported only by orphan packages"
	}
	return finding.Finding{
		Place:   first.At(first.Syntax().Package),
		Metric:  "package",
		Message: "package " + pkg.ImportPath + " " + why,
		Remedy:  "delete it, or list its directory under orphan.roots",
	}
}
