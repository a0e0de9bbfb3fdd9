package driver

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"maps"
	"path"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A Guest runs checks inside one pass of another driver, such as go vet. The
// host sees one analyzer with one package fact, which holds all tables. It could
// not itself keep apart two instances of an analyzer that differ in settings.
type Guest struct {
	Checks []*Check
	// Producers are those whose facts importers may need.
	Producers   []*Producer
	Substitutes Substitutes
	// Module, if set, takes the place of the host's, which may say less.
	Module *analysis.Module
}

// FactTypes gives those that the host's analyzer must declare.
func (Guest) FactTypes() []analysis.Fact { return []analysis.Fact{new(guestFacts)} }

// guestFacts has the tables of a package, and of the dependencies that its
// importers may ask about.
type guestFacts struct {
	analysis.Fact // nil, and there for its marker method
	Tables        []guestTable
}

type guestTable struct {
	Path     string
	Producer cache.Key
	Data     []byte
}

// Run gives the results of the checks, and exports the facts of the producers.
func (g Guest) Run(ctx context.Context, host *analysis.Pass) ([]Result, error) {
	base := *host
	base.ReadFile = source.Read
	if g.Module != nil {
		base.Module = g.Module
	}

	facts := readGuestFacts(host)
	typed := newRunner(ctx, base, g.Substitutes)
	typed.imports = facts
	if err := facts.require(g.Checks); err != nil {
		return nil, err
	}
	typed.prepare(g.Producers, g.Checks, func(*Producer) bool { return false })
	if err := facts.export(typed, g.Producers); err != nil {
		return nil, err
	}

	files, err := cgoInputs(host)
	if err != nil {
		return nil, err
	}
	base.Files = files
	untyped := newRunner(ctx, syntaxOnly(base, host.Pkg.Path()), g.Substitutes)

	var results []Result
	var errs []error
	for _, c := range g.Checks {
		r := untyped
		if c.Typed {
			r = typed
		}
		out := r.check(c)
		results, errs = append(results, Result{out.data, out.errs == nil}), append(errs, out.errs...)
	}
	return results, joinDistinct(errs)
}

// cgoInputs gives the pass's files as the user wrote them.
func cgoInputs(pass *analysis.Pass) ([]*ast.File, error) {
	var files []*ast.File
	for _, f := range pass.Files {
		path, own := source.Origin(pass.Fset, f)
		if !own {
			continue
		}
		if path != pass.Fset.File(f.FileStart).Name() {
			var err error
			if f, err = parser.ParseFile(pass.Fset, path, nil, parser.ParseComments); err != nil {
				return nil, err
			}
		}
		files = append(files, f)
	}
	if files == nil {
		return pass.Files, nil
	}
	return files, nil
}

// hostFacts serves the tables that the host brought from direct imports.
type hostFacts struct {
	host   *analysis.Pass
	tables map[string]map[cache.Key]*factTable
	// visible has the packages that the imports' export data names.
	visible map[string]*types.Package
}

func readGuestFacts(host *analysis.Pass) hostFacts {
	f := hostFacts{host, map[string]map[cache.Key]*factTable{}, map[string]*types.Package{}}
	for _, pkg := range host.Pkg.Imports() {
		f.visible[pkg.Path()] = pkg
		for _, named := range pkg.Imports() {
			f.visible[named.Path()] = named
		}

		var imported guestFacts
		host.ImportPackageFact(pkg, &imported)
		for _, t := range imported.Tables {
			if f.tables[t.Path] == nil {
				f.tables[t.Path] = map[cache.Key]*factTable{}
			}
			f.tables[t.Path][t.Producer] = &factTable{data: t.Data}
		}
	}
	return f
}

// require fails if a dependency was analysed without a producer that the checks use.
func (f hostFacts) require(checks []*Check) error {
	for _, c := range checks {
		for _, p := range c.Producers {
			for _, pkg := range f.host.Pkg.Imports() {
				if pkg != types.Unsafe && f.table(pkg.Path(), p.Key) == nil {
					return fmt.Errorf("analyzer %s has not run on %s, which %s imports: run qualitygate itself", p.Analyzer.Name, pkg.Path(), f.host.Pkg.Path())
				}
			}
		}
	}
	return nil
}

// export runs the producers, and gives the host their tables.
func (f hostFacts) export(r *runner, producers []*Producer) error {
	var all guestFacts
	for _, p := range producers {
		_, data, err := r.produce(p)
		if err != nil {
			return err
		}
		all.Tables = append(all.Tables, guestTable{f.host.Pkg.Path(), p.Key, data})

		for _, path := range f.dependencies() {
			if t := f.table(path, p.Key); t != nil && len(t.data) > 0 && (!p.Shallow || f.visible[path] != nil) {
				all.Tables = append(all.Tables, guestTable{path, p.Key, t.data})
			}
		}
	}
	f.host.ExportPackageFact(&all)
	return nil
}

func (f hostFacts) table(path string, producer cache.Key) *factTable { return f.tables[path][producer] }

func (f hostFacts) dependencies() []string { return slices.Sorted(maps.Keys(f.tables)) }

func (f hostFacts) whole(importPath string) (pkg *types.Package, direct bool, err error) {
	if f.visible[importPath] == nil {
		// The host has nothing of it, not even its name.
		return types.NewPackage(importPath, path.Base(importPath)), false, nil
	}
	return f.visible[importPath], true, nil
}
