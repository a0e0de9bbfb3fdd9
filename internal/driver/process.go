package driver

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"go/token"
	"slices"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// NotAnalysed is in the error for a package that is fine, and whose import is not.
const NotAnalysed = "was not analysed"

// A task is the work on one node.
type task struct {
	*node
	run *run
	// texts has the files that were read for textKey, so that what is analysed is
	// what was hashed.
	texts   map[string][]byte
	textKey cache.Key

	fset   *token.FileSet
	parsed map[string]parsedFile
}

// process gives a node its types, its facts and its results, each from the cache
// if it can.
func (r *run) process(ctx context.Context, n *node) {
	if !n.typed && len(n.checks) == 0 {
		return
	}
	if n.Error != nil {
		n.err = r.listError(n)
		return
	}

	t, err := r.newTask(n)
	if err != nil {
		n.err = err
		return
	}
	// Each half is of use without the other.
	n.err = errors.Join(t.processTypes(ctx), t.processSyntax(ctx))
}

func (t *task) content(path string) (source.Content, error) {
	if t.own != nil {
		return t.run.project.Set.Snapshot.Read(path)
	}
	return t.run.project.Set.Snapshot.ReadUnkept(path)
}

func (t *task) read(path string) ([]byte, error) {
	if text, ok := t.texts[path]; ok {
		return text, nil
	}
	content, err := t.content(path)
	return content.Text, err
}

// importable is false for a package with its tests, unless external tests follow.
func (n *node) importable() bool { return len(n.importers) > 0 || n.path == n.ImportPath }

// processSyntax runs the checks that need no types.
func (t *task) processSyntax(ctx context.Context) error {
	if !slices.ContainsFunc(t.checks, func(c *Check) bool { return !c.Typed }) {
		return nil
	}
	e := readEntry(t.run.Cache, t.textKey)
	missing := t.cachedResults(e, false)
	if len(missing) == 0 {
		return nil
	}

	files, err := t.parse(t.paths(t.GoFiles, t.CgoFiles))
	if err != nil {
		return err
	}
	defer e.save()
	return joinDistinct(t.runChecks(t.newRunner(ctx, syntaxOnly(t.basePass(files), t.path)), missing, e, true))
}

// processTypes type-checks the node and runs its producers and typed checks,
// unless the cache has all that they give.
func (t *task) processTypes(ctx context.Context) error {
	if !t.typed {
		return nil
	}
	if i := slices.IndexFunc(t.deps, func(dep *node) bool { return !dep.exported }); i >= 0 {
		if t.root == nil || t.deps[i] == t.underTest {
			return nil
		}
		return fmt.Errorf("%s %s, because it imports %s, which does not load", t.path, NotAnalysed, t.deps[i].path)
	}

	t.key, t.deepText, t.sound = t.typesKey(), t.textKey, true
	for _, dep := range t.deps {
		t.deepText, t.sound = combine(t.deepText, dep.deepText), t.sound && dep.sound
	}
	store := t.run.Cache
	if !t.sound {
		store = nil // the key does not say what is broken below
	}

	e := readEntry(store, t.key)
	checked := t.cachedTypes(e)
	producers, checks := t.cachedFacts(e), t.cachedResults(e, true)
	if checked && len(producers)+len(checks) == 0 {
		return nil
	}
	return t.analyse(ctx, e, producers, checks)
}

// The values that say that a package has no type error, and give the hash of
// its export data.
var checkedKey, exportKey = cache.NewHash("checked").Sum(), cache.NewHash("export").Sum()

// cachedTypes reports whether the entry spares the node a type check. The export
// data is not read until an importer misses.
func (t *task) cachedTypes(e *entry) bool {
	if !t.importable() {
		_, ok := e.values[checkedKey]
		return ok
	}
	hash, ok := e.values[exportKey]
	if ok {
		t.types, t.exported = cache.Key(hash), true
		t.run.Cache.Touch(t.payloadKey())
	}
	return ok
}

// cachedFacts sets up the node's tables, and gives the producers that must run
// to fill them.
func (t *task) cachedFacts(e *entry) (missing []*Producer) {
	t.facts = map[cache.Key]*factTable{}
	for _, p := range t.producers {
		table := new(factTable)
		below := new(cache.Hash)
		for _, dep := range t.deps {
			imported := dep.facts[p.Key]
			below.Key(imported.below).Key(imported.digest())
			table.failed = table.failed || imported.failed
		}
		table.below, t.facts[p.Key] = below.Sum(), table
	}
	if !t.importable() {
		return nil
	}

	for _, p := range t.producers {
		table := t.facts[p.Key]
		if table.failed {
			continue
		}
		var ok bool
		if table.data, ok = e.get(t.factsKey(p), t.deepText); !ok {
			missing = append(missing, p)
		}
	}
	return missing
}

// cachedResults takes from the entry the results of the typed checks, or of the
// others. It gives the indexes of the checks that must run.
func (t *task) cachedResults(e *entry, typed bool) (missing []int) {
	for i, c := range t.checks {
		if c.Typed != typed {
			continue
		}
		data, ok := e.get(t.withImportedFacts(c.Key, c.Producers), t.deepText)
		if !ok || slices.ContainsFunc(c.Producers, t.failed) {
			missing = append(missing, i)
			continue
		}
		t.results[i] = Result{data, true}
	}
	return missing
}

func (t *task) failed(p *Producer) bool { return t.facts[p.Key].failed }

// A payload is what an importer needs in order to be type-checked.
type payload struct {
	Export []byte
	Files  map[string]filePositions
}

// payloadOf gives the payload of a processed node. If the cache has lost it, the
// node is type-checked again.
func (r *run) payloadOf(ctx context.Context, n *node) (*payload, error) {
	n.loadOnce.Do(func() {
		data, _ := r.Cache.Get(n.payloadKey())
		if stored := new(payload); gob.NewDecoder(bytes.NewReader(data)).Decode(stored) == nil {
			n.payload = stored
			return
		}

		again := &node{listed: n.listed, path: n.path, own: n.own, imports: n.imports, underTest: n.underTest, deps: n.deps,
			importers: n.importers, seesC: n.seesC, key: n.key, sound: true}
		t, err := r.newTask(again)
		if err != nil || t.typesKey() != n.key {
			return
		}
		_ = t.analyse(ctx, &entry{values: map[cache.Key][]byte{}}, nil, nil) // which then leaves no payload
		n.payload = again.payload
	})
	if n.payload == nil {
		return nil, fmt.Errorf("%s changed while it was being checked", n.path)
	}
	return n.payload, nil
}
