package driver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/gcexportdata"

	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// analyse type-checks the node, and runs the producers and the checks with these
// indexes. What goes well is stored in the entry.
func (t *task) analyse(ctx context.Context, e *entry, producers []*Producer, checks []int) (err error) {
	defer parallel.Recover(&err, "the type checker", t.path)
	wasSound := t.sound
	t.sound = false

	p, err := t.load(ctx, producers, len(checks) > 0)
	if err != nil {
		return t.run.advise(t.node, err)
	}
	// After a type error the declarations are mostly still good, and let the
	// importers be checked.
	if t.importable() && !t.exported {
		if err := t.export(p); err != nil {
			return err
		}
	}

	// Of a shallow producer on a dependency nothing is kept that shows a position.
	if len(checks) > 0 || !allShallow(producers) {
		if err := p.resolvePositions(ctx); err != nil {
			return err
		}
	}

	t.sound = wasSound && p.typeErrors == nil
	if t.sound {
		defer e.save()
		if err := t.storeTypes(e); err != nil {
			return err
		}
	}

	err = t.runAnalyzers(ctx, p, e, producers, checks)
	switch {
	case p.typeErrors != nil:
		return t.run.advise(t.node, p.problems())
	case err != nil && !t.sound:
		return fmt.Errorf("%s was not fully analysed, because a package that it imports has errors", t.path)
	}
	return err
}

// export gives the node its payload.
func (t *task) export(p *loaded) error {
	out := new(payload)
	var fset *token.FileSet // no analyzer runs on declarations, so they need no positions
	if !t.run.declarationsOnly {
		fset, out.Files = p.stablePositions()
	}

	var data bytes.Buffer
	if err := gcexportdata.Write(&data, fset, p.pkg); err != nil {
		return fmt.Errorf("cannot export the types of %s: %w", t.path, err)
	}
	out.Export = bytes.Clone(data.Bytes())

	t.loadOnce.Do(func() { t.payload = out })
	t.types, t.exported = cache.NewHash().Bytes(out.Export).Sum(), true
	return nil
}

func (t *task) storeTypes(e *entry) error {
	if _, ok := e.values[checkedKey]; !ok {
		e.put(checkedKey, t.deepText, reachPackage, nil)
	}
	if _, ok := e.values[exportKey]; ok || !t.importable() {
		return nil
	}

	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(t.payload); err != nil {
		return err
	}
	t.run.Cache.Put(t.payloadKey(), data.Bytes())
	e.put(exportKey, t.deepText, reachPackage, t.types[:])
	return nil
}

func (t *task) runAnalyzers(ctx context.Context, p *loaded, e *entry, producers []*Producer, checks []int) error {
	if len(producers)+len(checks) == 0 {
		return nil
	}
	pass := t.basePass(p.files)
	pass.Pkg, pass.TypesInfo, pass.TypeErrors = p.pkg, p.info, p.typeErrors
	r := t.newRunner(ctx, pass)
	r.imports = importedFacts{ctx, p}
	r.prepare(producers, t.checksAt(checks), t.failed)

	var errs []error
	for _, producer := range producers {
		table := t.facts[producer.Key]
		out, data, err := r.produce(producer)
		// What does not compile has no facts, and its importers go on without them.
		table.data, table.failed = data, err != nil && p.typeErrors == nil
		if err == nil {
			e.put(t.factsKey(producer), t.deepText, out.reach, data)
		}
		errs = append(errs, err)
	}
	return joinDistinct(append(errs, t.runChecks(r, checks, e, t.sound)...))
}

func allShallow(producers []*Producer) bool {
	return !slices.ContainsFunc(producers, func(p *Producer) bool { return !p.Shallow })
}

func (t *task) checksAt(indexes []int) []*Check {
	checks := make([]*Check, len(indexes))
	for i, index := range indexes {
		checks[i] = t.checks[index]
	}
	return checks
}

// runChecks gives the node the results of the checks with these indexes.
func (t *task) runChecks(r *runner, indexes []int, e *entry, sound bool) []error {
	var errs []error
	for i, out := range r.checkAll(t.checksAt(indexes)) {
		c := t.checks[indexes[i]]
		t.results[indexes[i]] = Result{out.data, sound && out.errs == nil}
		errs = append(errs, out.errs...)
		if out.errs == nil {
			e.put(t.withImportedFacts(c.Key, c.Producers), t.deepText, out.reach, out.data)
		}
	}
	return errs
}

// basePass gives the part of a pass that needs no types.
func (t *task) basePass(files []*ast.File) analysis.Pass {
	return analysis.Pass{
		Fset:         t.fset,
		Files:        files,
		OtherFiles:   t.paths(t.otherFiles()),
		IgnoredFiles: t.paths(t.IgnoredGoFiles, t.IgnoredOtherFiles),
		TypesSizes:   t.run.sizes,
		Module:       cmp.Or(t.Module.forAnalysis(), new(analysis.Module)),
		ReadFile:     t.read,
	}
}

func (t *task) newRunner(ctx context.Context, pass analysis.Pass) *runner {
	r := newRunner(ctx, pass, t.run.Substitutes)
	r.keyed = func(path string) bool {
		_, own := t.texts[path]
		return own || t.run.version(t.listed) != ""
	}
	return r
}

// importedFacts serves the facts of a loaded package's dependencies.
type importedFacts struct {
	ctx context.Context
	*loaded
}

func (f importedFacts) table(path string, producer cache.Key) *factTable {
	if n := f.provider(path); n != nil {
		return n.facts[producer]
	}
	return nil
}

func (f importedFacts) dependencies() []string {
	var paths []string
	for _, n := range below(f.node) {
		paths = append(paths, n.path)
	}
	return distinct(paths)
}

func (f importedFacts) whole(path string) (pkg *types.Package, direct bool, err error) {
	n := f.provider(path)
	if pkg := f.universe[path]; pkg != nil && pkg.Complete() {
		return pkg, slices.Contains(f.deps, n), nil
	}
	if pkg, err = f.run.decode(f.ctx, n, f.fset, f.universe); err != nil {
		return nil, false, err
	}
	return pkg, false, f.resolvePositions(f.ctx)
}

// joinDistinct joins errors, each once, however many checks required the
// analyzer that gave it.
func joinDistinct(errs []error) error {
	var unique []error
	for _, err := range errs {
		if !errors.Is(err, errSkipped) && !slices.Contains(unique, err) {
			unique = append(unique, err)
		}
	}
	return errors.Join(unique...)
}
