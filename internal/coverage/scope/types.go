package scope

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"io"
	"os"
	"slices"
	"sync"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/parallel"
	"github.com/qualitygate/qualitygate/internal/source"
)

// typeFacts type-checks the packages against the compiler's export data. It is
// all that coverage asks of go/types.
func typeFacts(packages []*source.Package, listings map[string]*listing, goarch string) (map[*source.Package]item.Facts, error) {
	exports := &exports{fset: packages[0].Module.Project.Set.Fset, listings: listings, packages: map[string]*types.Package{"unsafe": types.Unsafe}}
	found := parallel.Map(packages, func(pkg *source.Package) item.Facts {
		l := listings[pkg.ImportPath]
		config := types.Config{
			Importer:    importerFunc(func(path string) (*types.Package, error) { return exports.load(cmp.Or(l.ImportMap[path], path)) }),
			Sizes:       types.SizesFor("gc", goarch),
			FakeImportC: true,
			// The compiler has judged what it builds. Other files clash with that, and
			// what stays unknown in them is taken not to be constant.
			Error: func(error) {},
		}
		info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
		_, _ = config.Check(pkg.ImportPath, exports.fset, builtFirst(pkg, l), info)
		return factsOf(info)
	})
	facts := map[*source.Package]item.Facts{}
	for i, pkg := range packages {
		facts[pkg] = found[i]
	}
	return facts, exports.err
}

// exports reads the types of compiled packages.
type exports struct {
	fset     *token.FileSet
	listings map[string]*listing

	mu       sync.Mutex
	packages map[string]*types.Package
	// err is set if the compiler's data is beyond us, which would hide constants.
	err error
}

func (e *exports) load(path string) (*types.Package, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	pkg := e.packages[path]
	if pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	text, err := os.ReadFile(cmp.Or(e.listings[path], &listing{}).Export)
	if err != nil {
		return nil, err // only a file for another platform imports it
	}
	var data io.Reader = bytes.NewReader(text)
	if bytes.HasPrefix(text, []byte("!<arch>")) {
		//lint:ignore SA1019 before Go 1.28, go list gives archives
		data, err = gcexportdata.NewReader(data) //nolint:staticcheck // as above
	}
	if err == nil {
		pkg, err = gcexportdata.Read(data, e.fset, e.packages, path)
	}
	if err != nil {
		e.err = fmt.Errorf("cannot read the types of %s: rebuild qualitygate with the Go that runs the tests: %w", path, err)
	}
	return pkg, err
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
