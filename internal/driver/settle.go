package driver

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A summary is all that an importer's key needs to know of a package.
type summary struct{ types, facts cache.Key }

// A payload is what an importer needs in order to be analysed.
type payload struct {
	export []byte
	facts  factTable
}

// settle gives a node its summary and its result, from the cache if it can.
func (r *run) settle(ctx context.Context, n *node) {
	if n.Error != nil {
		n.err = r.listError(n)
		return
	}
	if i := slices.IndexFunc(n.deps, func(dep *node) bool { return !dep.exported }); i >= 0 {
		if n.root != nil && n.deps[i] != n.underTest {
			n.err = fmt.Errorf("%s was not analysed, because it imports %s, which does not load", n.path, n.deps[i].path)
		}
		return
	}
	t, err := r.newTask(n)
	if err != nil {
		n.err = err
		return
	}
	n.sound = !slices.ContainsFunc(n.deps, func(dep *node) bool { return !dep.sound })
	if !n.sound || !r.recall(t) {
		r.compute(ctx, t)
	}
	deep := cache.NewHash().Key(n.summary.facts)
	for _, dep := range n.deps {
		deep.Key(dep.deepFacts)
	}
	n.deepFacts = deep.Sum()
}

// A task is the work on one node.
type task struct {
	*node
	step Step
	// wantResult is false for a node that is analysed only for its importers,
	// and wantExport for a test that has none.
	wantResult, wantExport bool
	// texts has the files that were read for the key, so that what is analysed
	// is what was hashed.
	texts map[string][]byte
	key   cache.Key
}

func (r *run) newTask(n *node) (*task, error) {
	t := &task{node: n, step: r.Facts, wantExport: len(n.importers) > 0 || n.path == n.ImportPath, texts: map[string][]byte{}}
	if n.root != nil {
		step, err := r.Analyzer(n.root)
		if err != nil {
			return nil, err
		}
		if step.Analyzer != nil {
			t.step, t.wantResult = step, true
		}
	}
	h := cache.NewHash(n.ImportPath, r.goVersion(n), r.version(n.listed), fmt.Sprint(n.own != nil)).Key(r.salt)
	if n.Module != nil {
		h.Strings(n.Module.Path, n.Module.Version)
	}
	if n.usesCgo() {
		h.Strings(r.env.Values(cgoSettings)...).Strings(r.BuildFlags...)
	}
	for _, spelled := range slices.Sorted(maps.Keys(n.imports)) {
		h.Strings(spelled, n.imports[spelled].ImportPath)
	}
	for _, dep := range n.deps {
		h.Key(dep.summary.types).Key(dep.deepFacts)
	}
	if err := r.hashFiles(t, h); err != nil {
		return nil, err
	}
	t.key = h.Sum()
	return t, nil
}

func (r *run) hashFiles(t *task, h *cache.Hash) error {
	fixed := r.version(t.listed) != ""
	for _, names := range [][]string{t.GoFiles, t.CgoFiles, t.otherFiles(), t.IgnoredGoFiles, t.IgnoredOtherFiles} {
		h.Strings(names...)
		if fixed {
			continue
		}
		for _, name := range names {
			path := filepath.Join(t.Dir, name)
			text, err := source.Read(path)
			if err != nil {
				return err
			}
			t.texts[path] = text
			h.Bytes(text)
		}
	}
	return nil
}

func (t *task) read(path string) ([]byte, error) {
	if text, ok := t.texts[path]; ok {
		return text, nil
	}
	return os.ReadFile(path)
}

func (t *task) resultKey() cache.Key { return cache.NewHash("result", t.step.Key).Key(t.key).Sum() }

func (s summary) payloadKey() cache.Key {
	return cache.NewHash("payload").Key(s.types).Key(s.facts).Sum()
}

// recall reports whether the cache has all that the task is for. The payload is
// not read until an importer misses.
func (r *run) recall(t *task) bool {
	if t.wantExport {
		data, ok := r.Cache.Get(t.key)
		if !ok {
			return false
		}
		t.summary = summary{cache.Key(data), cache.Key(data[len(cache.Key{}):])}
		r.Cache.Touch(t.summary.payloadKey())
	}
	if t.wantResult {
		data, ok := r.Cache.Get(t.resultKey())
		if !ok {
			return false
		}
		t.result = data
	}
	t.exported = true
	return true
}

// compute analyses the node, and stores the outcome if nothing went wrong.
func (r *run) compute(ctx context.Context, t *task) {
	out := r.analyse(ctx, t)
	t.err, t.sound = out.err, t.sound && out.err == nil
	if t.wantResult && out.result != nil {
		t.result, _ = json.Marshal(out.result) // Job requires that this works
	}
	var facts []byte
	if out.payload != nil {
		t.loadOnce.Do(func() { t.payload = out.payload })
		facts, _ = json.Marshal(out.payload.facts) // sorts the keys
		t.summary = summary{cache.NewHash().Bytes(out.payload.export).Sum(), cache.NewHash().Bytes(facts).Sum()}
		t.exported = true
	}
	if !t.sound {
		return
	}
	if out.payload != nil {
		r.Cache.Put(t.summary.payloadKey(), slices.Concat(binary.AppendUvarint(nil, uint64(len(facts))), facts, out.payload.export))
		r.Cache.Put(t.key, slices.Concat(t.summary.types[:], t.summary.facts[:]))
	}
	if t.wantResult {
		r.Cache.Put(t.resultKey(), t.result)
	}
}

// payloadOf gives the payload of a settled node. If the cache has lost it, the
// node is analysed again.
func (r *run) payloadOf(ctx context.Context, n *node) (*payload, error) {
	n.loadOnce.Do(func() {
		if data, ok := r.Cache.Get(n.summary.payloadKey()); ok {
			buf := bytes.NewBuffer(data)
			size, _ := binary.ReadUvarint(buf)
			p := new(payload)
			_ = json.Unmarshal(buf.Next(int(size)), &p.facts) // the checksum vouches for it
			p.export, n.payload = buf.Bytes(), p
			return
		}
		again := &node{listed: n.listed, path: n.path, own: n.own, imports: n.imports, underTest: n.underTest, deps: n.deps, importers: n.importers}
		if r.settleAnew(ctx, again); again.summary == n.summary {
			n.payload = again.payload
		}
	})
	if n.payload == nil {
		return nil, fmt.Errorf("%s changed while it was being checked", n.path)
	}
	return n.payload, nil
}

func (r *run) settleAnew(ctx context.Context, n *node) {
	if t, err := r.newTask(n); err == nil {
		n.sound = true
		r.compute(ctx, t)
	}
}
