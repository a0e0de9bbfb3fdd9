package driver

import (
	"context"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/qualitygate/qualitygate/internal/source"
)

// Export data that had true lines would change with nearly every edit, and have
// all importers analysed again. So it gives each declared name only its rank in
// its file, as if that were its line, and names the file by import path. The true
// lines travel beside it, and are put back when the importer is analysed.

// filePositions has where the names of one file really are, by rank.
type filePositions struct {
	// Name is relative to the package's directory.
	Name           string
	Lines, Columns []int
}

// stablePositions gives the file set to export the package with, and the true
// positions. It must be called before resolvePositions.
func (p *loaded) stablePositions() (*token.FileSet, map[string]filePositions) {
	w := apiWalker{pkg: p.pkg, seen: map[types.Object]bool{}}
	for _, name := range p.pkg.Scope().Names() {
		if token.IsExported(name) {
			w.object(p.pkg.Scope().Lookup(name))
		}
	}
	slices.Sort(w.positions)
	rest := slices.Compact(w.positions)

	stable, files := token.NewFileSet(), map[string]filePositions{}
	for i, syntax := range p.files {
		file := p.fset.File(syntax.FileStart)
		name := filepath.Base(file.Name())
		// The output of cgo has a name by chance, and says where it came from.
		generated := filepath.Dir(file.Name()) != p.Dir
		if generated {
			name = "_cgo_" + strconv.Itoa(i) + ".go"
		}

		actual := filePositions{Name: source.Rel(p.Dir, file.PositionFor(syntax.Package, generated).Filename)}
		ranked := stable.AddFile(name, file.Base(), file.Size())
		for ; len(rest) > 0 && rest[0] <= syntax.FileEnd; rest = rest[1:] {
			at := file.PositionFor(rest[0], generated)
			actual.Lines, actual.Columns = append(actual.Lines, at.Line), append(actual.Columns, at.Column)
			ranked.AddLineColumnInfo(at.Offset, p.path+"/"+name, len(actual.Lines), 0)
		}
		files[name] = actual
	}

	// The declarations that it takes from its imports keep their ranks.
	stable.AddExistingFiles(p.importedFiles()...)
	return stable, files
}

// importedFiles gives the files that export data has added to the file set, and
// that resolvePositions has not seen.
func (p *loaded) importedFiles() []*token.File {
	var files []*token.File
	p.fset.Iterate(func(f *token.File) bool {
		if f.Base() >= p.resolvedBelow {
			files = append(files, f)
		}
		return true
	})
	return files
}

// resolvePositions has the file set give the true places of imported objects.
func (p *loaded) resolvePositions(ctx context.Context) error {
	for _, file := range p.importedFiles() {
		n := p.provider(path.Dir(file.Name()))
		if n == nil {
			continue // an analyzer has added it
		}
		payload, err := p.run.payloadOf(ctx, n)
		if err != nil {
			return err
		}

		// In such a file each line is one byte long.
		actual := payload.Files[path.Base(file.Name())]
		name := filepath.Join(n.Dir, filepath.FromSlash(actual.Name))
		for offset := range min(file.LineCount(), len(actual.Lines)) {
			file.AddLineColumnInfo(offset, name, actual.Lines[offset], actual.Columns[offset])
		}
	}
	p.resolvedBelow = p.fset.Base()
	return nil
}

// An apiWalker finds the positions of a package's objects that are in its export data.
type apiWalker struct {
	pkg       *types.Package
	seen      map[types.Object]bool
	positions []token.Pos
}

func (w *apiWalker) object(obj types.Object) {
	if obj.Pkg() != w.pkg || w.seen[obj] {
		return
	}
	w.seen[obj] = true
	w.positions = append(w.positions, obj.Pos())

	if _, isType := obj.(*types.TypeName); isType {
		w.definition(obj.Type())
	} else {
		w.typ(obj.Type())
	}
}

// definition walks what a type's name stands for.
func (w *apiWalker) definition(t types.Type) {
	switch t := t.(type) {
	case *types.Named:
		w.typeParams(t.TypeParams())
		w.typ(t.Underlying())
		for method := range t.Methods() {
			w.object(method)
		}
	case *types.Alias:
		w.typeParams(t.TypeParams())
		w.typ(t.Rhs())
	default:
		w.typ(t.Underlying()) // of a type parameter, its constraint
	}
}

func (w *apiWalker) typeParams(list *types.TypeParamList) {
	for param := range list.TypeParams() {
		w.object(param.Obj())
		w.typ(param.Constraint())
	}
}

func (w *apiWalker) typ(t types.Type) {
	switch t := t.(type) {
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}: // a defined type or an alias
		w.object(t.Obj())
		for arg := range t.TypeArgs().Types() {
			w.typ(arg)
		}
	case *types.Signature:
		w.signature(t)
	case *types.Struct:
		for field := range t.Fields() {
			w.object(field)
		}
	case *types.Interface:
		w.elements(t)
	case *types.Union:
		for term := range t.Terms() {
			w.typ(term.Type())
		}
	case *types.Map:
		w.typ(t.Key())
		w.typ(t.Elem())
	case interface{ Elem() types.Type }:
		w.typ(t.Elem())
	default: // a basic type, or a type parameter, which its list has given
	}
}

func (w *apiWalker) elements(t *types.Interface) {
	for method := range t.ExplicitMethods() {
		w.object(method)
	}
	for embedded := range t.EmbeddedTypes() {
		w.typ(embedded)
	}
}

func (w *apiWalker) signature(t *types.Signature) {
	w.typeParams(t.TypeParams())
	w.typeParams(t.RecvTypeParams())
	if t.Recv() != nil {
		w.object(t.Recv())
	}
	for _, tuple := range []*types.Tuple{t.Params(), t.Results()} {
		for v := range tuple.Variables() {
			w.object(v)
		}
	}
}
