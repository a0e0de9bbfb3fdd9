package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

type parsedFile struct {
	syntax *ast.File
	err    error
}

// parseBuilt parses the files that the compiler would be given.
func (t *task) parseBuilt(ctx context.Context) ([]*ast.File, error) {
	if t.run.declarationsOnly || !t.usesCgo() {
		return t.parse(t.paths(t.GoFiles, t.CgoFiles))
	}
	generated, err := t.run.cgoOutput(ctx, t.node)
	if err != nil {
		return nil, err
	}
	return t.parse(append(t.paths(t.GoFiles), generated...))
}

// parse parses each file once, however many kinds of check ask for it.
func (t *task) parse(paths []string) ([]*ast.File, error) {
	if err := t.refusal(); err != nil {
		return nil, err
	}

	// Each file is given its positions beforehand, so that they are the same in
	// every run. Some analyzers sort by them.
	type pending struct {
		path string
		text []byte
		base int
	}
	var queue []pending
	base := t.fset.Base()
	for _, path := range paths {
		if _, ok := t.parsed[path]; ok {
			continue
		}
		text, err := t.read(path)
		if err != nil {
			return nil, err
		}
		queue, base = append(queue, pending{path, text, base + 1}), base+len(text)+2
	}
	for i, p := range parallel.Map(queue, func(p pending) parsedFile { return t.parseAt(p.base, p.path, p.text) }) {
		t.parsed[queue[i].path] = p
	}

	var files []*ast.File
	var errs []error
	for _, path := range paths {
		files, errs = append(files, t.parsed[path].syntax), append(errs, t.parsed[path].err)
	}
	if t.expectsErrors(files) {
		return files, nil
	}
	return files, errors.Join(errs...)
}

// parseAt parses a file whose positions begin at base, and adds it to the file set.
func (t *task) parseAt(base int, path string, text []byte) parsedFile {
	mode := parser.ParseComments
	switch {
	case t.run.declarationsOnly:
		mode = parser.SkipObjectResolution | parser.AllErrors
	case len(t.checks) == 0 && allShallow(t.producers):
		mode |= parser.SkipObjectResolution // none of those reads ast.Object
	}

	scratch := token.NewFileSet()
	scratch.AddFile("", base-1, 0)
	syntax, err := parser.ParseFile(scratch, path, text, mode)
	t.fset.AddExistingFiles(scratch.File(syntax.FileStart))

	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		err = finding.Problem{Place: finding.At(scratch, syntax.FileStart+token.Pos(list[0].Pos.Offset)), Message: "syntax error: " + list[0].Msg}
	}
	return parsedFile{syntax, err}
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

// expectsErrors reports whether errors in a package are no reason to give up on
// its declarations: the standard library, or a file that the toolchain chose, may
// be written in a later Go than we know, and without cgo nothing is known of "C".
func (t *task) expectsErrors(files []*ast.File) bool {
	return t.run.declarationsOnly &&
		(t.Standard || t.seesC || slices.ContainsFunc(files, func(f *ast.File) bool { return source.NewerGo(f.GoVersion) }))
}

// cgoOutput has the go command run cgo, which compiles no Go, and gives the
// files that it wrote.
func (r *run) cgoOutput(ctx context.Context, n *node) ([]string, error) {
	command := r.goCommand()
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Mode: packages.NeedFiles | packages.NeedCompiledGoFiles,
		Dir: command.Dir, Env: command.Env, BuildFlags: r.BuildFlags, Overlay: r.project.Set.Snapshot.Overlay,
	}, n.path)
	if err != nil {
		return nil, fmt.Errorf("cgo failed on %s: %w", n.path, err)
	}

	var generated, complaints []string
	for _, p := range loaded {
		for _, e := range p.Errors {
			complaints = append(complaints, strings.TrimSpace(e.Msg))
		}
		generated = slices.DeleteFunc(p.CompiledGoFiles, func(path string) bool { return slices.Contains(p.GoFiles, path) })
	}
	if len(generated) == 0 {
		return nil, fmt.Errorf("cgo failed on %s: %s", n.path, cmp.Or(strings.Join(complaints, "\n"), "is there a C compiler?"))
	}
	return generated, nil
}
