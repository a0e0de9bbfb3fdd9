package scope

import (
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A typed package is one whose constants are known. That is all that coverage
// asks of go/types.
type typed struct {
	*source.Package
	counted []*File
	// ruledOut names the files that are not built. If empty is set, there is no other.
	ruledOut []string
	empty    bool
	// built has the syntax of the other files, less tests.
	built []*ast.File
	// files has the counted files by name.
	files map[string]decided

	key cache.Key
	// fresh is set if files is not from the cache, and suspect if go/types then
	// found an error in the files that are built.
	fresh, suspect bool
}

// decided is what types add to the items of a file.
type decided struct {
	Initial []item.State
	Exits   []int
}

func decide(items []item.Item) decided {
	d := decided{Initial: item.Initial(items)}
	for i, it := range items {
		if it.Exits {
			d.Exits = append(d.Exits, i)
		}
	}
	return d
}

func (d decided) apply(items []item.Item) []item.Item {
	items = slices.Clone(items)
	for i := range items {
		items[i].Initial, items[i].Exits = d.Initial[i], false
	}
	for _, i := range d.Exits {
		items[i].Exits = true
	}
	return items
}

// typesOf checks a package, unless the cache has it. A small project's tests take
// hardly longer than the check.
func (s *Scope) typesOf(ctx context.Context, pkg *source.Package, decls *driver.Declarations, store *cache.Cache) *typed {
	t := &typed{Package: pkg, counted: s.byPackage[pkg], files: map[string]decided{}}
	t.ruledOut, t.empty = decls.RuledOut(pkg.ImportPath)
	hash := cache.NewHash("coverage")
	var built, others []*ast.File
	for _, f := range pkg.Files {
		out := slices.Contains(t.ruledOut, f.Name())
		switch {
		case f.Test:
			continue
		case !out:
			built = append(built, f.Syntax())
		case !f.Standalone():
			others = append(others, f.Syntax())
		}
		hash.Strings(f.Name(), fmt.Sprint(out)).Bytes(f.Text())
	}
	for _, f := range t.counted {
		hash.Strings(f.Name())
	}
	t.built = built
	all := slices.Concat(built, others)
	t.key = hash.Key(decls.Key(pkg.ImportPath, driver.ImportsOf(all))).Sum()
	if stored, _ := store.Get(t.key); json.Unmarshal(stored, &t.files) == nil {
		return t
	}

	t.fresh = true
	facts, suspect := t.check(ctx, decls, built)
	t.suspect = suspect
	// A test may build the other files with tags of its own. They clash with those
	// that are built, which come first and hold. What stays unknown is not constant.
	var guesses item.Facts
	if others != nil {
		guesses, _ = t.check(ctx, decls, all)
	}
	for _, f := range t.counted {
		known := facts
		if slices.Contains(t.ruledOut, f.Name()) {
			known = guesses
		}
		t.files[f.Name()] = decide(item.List(f.Syntax(), known))
	}
	return t
}

func (t *typed) check(ctx context.Context, decls *driver.Declarations, files []*ast.File) (facts item.Facts, failed bool) {
	info := &types.Info{Types: item.Facts{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	self, errs := decls.Check(ctx, types.Config{}, t.ImportPath, files, info)
	foreign := func(pkg *types.Package) bool {
		if pkg == types.Unsafe { // go/types makes up a size for a type from C
			return decls.SeesC(t.ImportPath)
		}
		return pkg != nil && pkg != self && decls.SeesC(pkg.Path())
	}
	cgoTaint{info, foreign, map[types.Object]bool{}}.spread(files)
	return info.Types, len(errs) > 0
}

func (t *typed) remember(store *cache.Cache) {
	if t.fresh {
		stored, _ := json.Marshal(t.files) // text and numbers always encode
		store.Put(t.key, stored)
	}
}

func (t *typed) checkFully(ctx context.Context, decls *driver.Declarations) (*types.Package, *types.Info) {
	info := &types.Info{
		Types: item.Facts{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{},
	}
	self, _ := decls.Check(ctx, types.Config{}, t.ImportPath, t.built, info) // the compiler has accepted the files
	return self, info
}
