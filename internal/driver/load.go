package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/token"
	"go/types"
	"go/version"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A loaded package has its syntax, and the types of all that it can see.
type loaded struct {
	*task
	files      []*ast.File
	pkg        *types.Package
	info       *types.Info
	typeErrors []types.Error
	// universe has the packages that export data has named, by path.
	universe map[string]*types.Package
	// resolvedBelow is the position from which files still have ranks for lines.
	resolvedBelow int
}

// load parses and type-checks the node, as deeply as the producers and checks need.
func (t *task) load(ctx context.Context, producers []*Producer, forChecks bool) (*loaded, error) {
	files, err := t.parseBuilt(ctx)
	if err != nil {
		return nil, err
	}
	p := &loaded{task: t, files: files, universe: map[string]*types.Package{}, resolvedBelow: t.fset.Base()}
	imported, err := p.decodeImports(ctx)
	if err != nil {
		return nil, err
	}

	// A release is known to compile. All other code is checked whole.
	trusted := t.run.declarationsOnly || t.run.version(t.listed) != ""
	analysed := forChecks || len(producers) > 0
	pruned := analysed && t.own == nil && allShallow(producers)
	if analysed {
		p.info = newInfo()
	}
	if pruned && trusted {
		prune(files)
	}

	p.pkg, p.typeErrors = typeCheck(types.Config{
		GoVersion:        t.run.goVersion(t.node),
		Sizes:            t.run.sizes,
		Importer:         imported,
		FakeImportC:      t.run.declarationsOnly,
		IgnoreFuncBodies: trusted && !analysed,
	}, t.path, t.fset, files, p.info)

	if trusted {
		p.dropPruningErrors()
	} else if pruned {
		prune(files)
	}
	return p, nil
}

// dropPruningErrors drops the errors that come from how a trusted package was read.
func (p *loaded) dropPruningErrors() {
	// Pruning leaves imports unused, which is a soft error.
	p.typeErrors = slices.DeleteFunc(p.typeErrors, func(e types.Error) bool { return e.Soft })
	if len(p.typeErrors) == 0 || p.expectsErrors(p.files) {
		p.typeErrors = nil
	}
}

// typeCheck is the one place where go/types is called. It goes on after errors,
// and gives them all, less the notes that follow some.
func typeCheck(config types.Config, path string, fset *token.FileSet, files []*ast.File, info *types.Info) (*types.Package, []types.Error) {
	var errs []types.Error
	config.Error = func(err error) {
		if e, _ := errors.AsType[types.Error](err); !strings.HasPrefix(e.Msg, "\t") {
			errs = append(errs, e)
		}
	}
	pkg, _ := config.Check(path, fset, files, info) // the error is the first of errs
	return pkg, errs
}

// problems places the type errors.
func (p *loaded) problems() error {
	var errs []error
	for _, e := range p.typeErrors {
		place := finding.At(p.fset, e.Pos)
		if filepath.Dir(place.File) != p.Dir { // cgo's output, which says where it came from
			at := p.fset.Position(e.Pos)
			place = finding.Place{File: at.Filename, Line: at.Line, Column: at.Column}
		}
		errs = append(errs, finding.Problem{Place: place, Message: e.Msg})
	}
	return errors.Join(errs...)
}

func newInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
}

func (p *loaded) decodeImports(ctx context.Context) (importer, error) {
	for _, dep := range p.deps { // the package under test is the first
		if _, err := p.run.decode(ctx, dep, p.fset, p.universe); err != nil {
			return nil, err
		}
	}

	imported := importer{"unsafe": types.Unsafe}
	for spelled, dep := range p.imports {
		imported[spelled] = p.universe[dep.path]
	}
	return imported, nil
}

// provider gives the node that stands for an import path, as the package sees it.
func (p *loaded) provider(path string) *node {
	if p.underTest != nil && p.underTest.path == path {
		return p.underTest
	}
	return p.run.graph.byID[path]
}

// goVersion gives the language version of a package, by the go command's rules.
func (r *run) goVersion(n *node) string {
	if n.Module != nil {
		return "go" + cmp.Or(n.Module.GoVersion, "1.16")
	}
	known := build.Default.ReleaseTags[len(build.Default.ReleaseTags)-1]
	return slices.MinFunc([]string{known, cmp.Or(version.Lang(r.env["GOVERSION"]), known)}, version.Compare)
}

// advise replaces the errors in a standard library that is newer than we are
// with what to do about them.
func (r *run) advise(n *node, err error) error {
	if goVersion := r.env["GOVERSION"]; n.Standard && source.NewerGo(goVersion) {
		//qualitygate:ignore coverage it takes a later toolchain than the one that builds the tests
		return fmt.Errorf("the standard library is that of %s", source.RebuildAdvice(goVersion))
	}
	return err
}
