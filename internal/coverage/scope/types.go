package scope

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/types"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/parallel"
	"github.com/qualitygate/qualitygate/internal/source"
)

// typeFacts type-checks the packages against the compiler's export data. It is
// all that coverage asks of go/types.
func typeFacts(packages []*source.Package, listings map[string]*listing, goarch string) map[*source.Package]item.Facts {
	var mu sync.Mutex
	exports := importer.ForCompiler(packages[0].Module.Project.Set.Fset, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(cmp.Or(listings[path], &listing{}).Export)
	})
	found := parallel.Map(packages, func(pkg *source.Package) item.Facts {
		l := listings[pkg.ImportPath]
		config := types.Config{
			Importer: importerFunc(func(path string) (*types.Package, error) {
				mu.Lock()
				defer mu.Unlock()
				return exports.Import(cmp.Or(l.ImportMap[path], path))
			}),
			Sizes:       types.SizesFor("gc", goarch),
			FakeImportC: true,
			// The compiler has judged what it builds. Other files clash with that, and
			// what stays unknown in them is taken not to be constant.
			Error: func(error) {},
		}
		info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
		_, _ = config.Check(pkg.ImportPath, pkg.Module.Project.Set.Fset, builtFirst(pkg, l), info)
		return factsOf(info)
	})
	facts := map[*source.Package]item.Facts{}
	for i, pkg := range packages {
		facts[pkg] = found[i]
	}
	return facts
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// builtFirst orders a package's files so that, of two declarations of a name,
// the one that is built holds.
func builtFirst(pkg *source.Package, l *listing) []*ast.File {
	var built, others []*ast.File
	for _, f := range pkg.Files {
		if l.builds(f) {
			built = append(built, f.Syntax())
		} else if !f.Test && !f.Standalone() {
			others = append(others, f.Syntax())
		}
	}
	return slices.Concat(built, others)
}

func factsOf(info *types.Info) item.Facts {
	facts := item.Facts{Values: map[ast.Expr]constant.Value{}, Panics: map[ast.Expr]bool{}}
	for e, tv := range info.Types {
		if tv.Value != nil && tv.Value.Kind() != constant.Unknown {
			facts.Values[e] = tv.Value
		} else if call, ok := e.(*ast.CallExpr); ok && info.Types[call.Fun].IsBuiltin() && types.ExprString(call.Fun) == "panic" {
			facts.Panics[e] = true
		}
	}
	return facts
}
