package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"go/version"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

func (r *run) parse(ctx context.Context, w *world) error {
	if err := w.refusal(); err != nil {
		return err
	}
	paths := w.paths(w.GoFiles)
	if r.lenient {
		paths = w.paths(w.GoFiles, w.CgoFiles)
	} else if w.usesCgo() {
		generated, err := r.cgoOutput(ctx, w.node)
		if err != nil {
			return err
		}
		paths = append(paths, generated...)
	}
	mode := parser.ParseComments
	switch {
	case r.lenient:
		mode = parser.SkipObjectResolution | parser.AllErrors
	case !w.wantResult:
		mode |= parser.SkipObjectResolution // only some of vet's reporting analyzers read it
	}
	type parsed struct {
		file *ast.File
		err  error
	}
	var errs []error
	for _, p := range parallel.Map(paths, func(path string) parsed {
		file, err := w.parseFile(path, mode)
		return parsed{file, err}
	}) {
		if p.file == nil {
			return p.err
		}
		w.files, errs = append(w.files, p.file), append(errs, p.err)
	}
	if r.forgives(w) {
		return nil
	}
	return errors.Join(errs...)
}

// refusal gives the source set's errors in the files to be checked. It has limits
// on nesting, past which the type checker could run out of stack.
func (n *node) refusal() error {
	if n.own == nil {
		return nil
	}
	var errs []error
	built := n.paths(n.GoFiles, n.CgoFiles)
	for _, f := range n.own.Files {
		if slices.Contains(built, f.Path) {
			errs = append(errs, f.Err())
		}
	}
	return errors.Join(errs...)
}

func (w *world) parseFile(path string, mode parser.Mode) (*ast.File, error) {
	text, err := w.read(path)
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(w.fset, path, text, mode)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		err = finding.Problem{Place: finding.At(w.fset, file.FileStart+token.Pos(list[0].Pos.Offset)), Message: "syntax error: " + list[0].Msg}
	}
	return file, err
}

// forgives reports whether errors in a package are to be expected, and are no
// reason to give up on its declarations: the standard library, or a file that
// the toolchain chose, may be written in a later Go than we know, and without cgo
// nothing is known of "C".
func (r *run) forgives(w *world) bool {
	return r.lenient && (w.Standard || w.seesC || slices.ContainsFunc(w.files, func(f *ast.File) bool { return source.NewerGo(f.GoVersion) }))
}

// cgoOutput has the go command run cgo, which compiles no Go, and gives the
// files that it wrote.
func (r *run) cgoOutput(ctx context.Context, n *node) ([]string, error) {
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Mode: packages.NeedFiles | packages.NeedCompiledGoFiles,
		Dir: r.project.Dir, Env: append(r.project.Env(), r.Env...), BuildFlags: r.BuildFlags,
	}, n.path)
	var generated []string
	for _, p := range loaded {
		for _, e := range p.Errors {
			err = errors.Join(err, errors.New(strings.TrimSpace(e.Msg)))
		}
		generated = slices.DeleteFunc(p.CompiledGoFiles, func(path string) bool { return slices.Contains(p.GoFiles, path) })
	}
	if len(generated) == 0 {
		return nil, fmt.Errorf("cgo failed on %s: %w", n.path, cmp.Or(err, errors.New("is there a C compiler?")))
	}
	return generated, nil
}

// typeCheck leaves w.pkg nil if the imports cannot be had.
func (r *run) typeCheck(ctx context.Context, w *world) error {
	imported, err := r.decodeImports(ctx, w)
	if err != nil {
		return err
	}
	var errs []error
	config := types.Config{
		GoVersion:        r.goVersion(w.node),
		Sizes:            types.SizesFor("gc", r.env["GOARCH"]),
		Importer:         imported,
		FakeImportC:      r.lenient,
		IgnoreFuncBodies: w.own == nil && w.step.Analyzer == nil,
		Error: func(err error) {
			// Pruning leaves imports unused, which is a soft error.
			if e, _ := errors.AsType[types.Error](err); (w.own != nil || !e.Soft) && !r.forgives(w) {
				errs = appendTypeError(errs, w, e)
			}
		},
	}
	if w.own == nil && !config.IgnoreFuncBodies {
		prune(w.files)
	}
	if w.step.Analyzer != nil {
		w.info = newInfo()
	}
	w.sizes = config.Sizes
	w.pkg, _ = config.Check(w.path, w.fset, w.files, w.info)
	return errors.Join(errs...)
}

// appendTypeError drops the notes, indented by a tab, that follow some errors.
func appendTypeError(errs []error, w *world, e types.Error) []error {
	if strings.HasPrefix(e.Msg, "\t") {
		return errs
	}
	place := finding.At(w.fset, e.Pos)
	if filepath.Dir(place.File) != w.Dir { // cgo's output, which says where it came from
		p := w.fset.Position(e.Pos)
		place = finding.Place{File: p.Filename, Line: p.Line, Column: p.Column}
	}
	return append(errs, finding.Problem{Place: place, Message: e.Msg})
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

func (r *run) decodeImports(ctx context.Context, w *world) (importer, error) {
	universe := map[string]*types.Package{}
	for _, dep := range w.deps { // the package under test is the first
		if _, err := r.decode(ctx, dep, w.fset, universe); err != nil {
			return nil, err
		}
	}
	imported := importer{"unsafe": types.Unsafe}
	for spelled, dep := range w.imports {
		imported[spelled] = universe[dep.path]
	}
	return imported, nil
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
	if goVersion := r.env["GOVERSION"]; err != nil && n.Standard && source.NewerGo(goVersion) {
		//qualitygate:ignore coverage it takes a later toolchain than the one that builds the tests
		return fmt.Errorf("the standard library is that of %s", source.RebuildAdvice(goVersion))
	}
	return err
}
