package driver

import (
	"fmt"
	"go/token"
	"maps"
	"slices"

	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// newTask reads and hashes a node's files.
func (r *run) newTask(n *node) (*task, error) {
	t := &task{node: n, run: r, texts: map[string][]byte{}, fset: token.NewFileSet(), parsed: map[string]parsedFile{}}
	version := r.version(n.listed)
	h := cache.NewHash(n.ImportPath, r.goVersion(n), version, fmt.Sprint(n.own != nil)).Key(r.salt)
	if n.Module != nil {
		h.Strings(n.Module.Path, n.Module.Version)
	}
	if n.own != nil && len(n.SFiles) > 0 { // see showPlatform
		h.Strings(r.env["GOOS"], r.env["GOARCH"])
	}

	for _, names := range [][]string{n.GoFiles, n.CgoFiles, n.otherFiles(), n.IgnoredGoFiles, n.IgnoredOtherFiles} {
		h.Strings(names...)
		if version != "" {
			continue
		}
		for _, path := range n.paths(names) {
			content, err := t.content(path)
			if err != nil {
				return nil, err
			}
			t.texts[path] = content.Text
			h.Key(content.Hash)
		}
	}
	t.textKey = h.Sum()
	return t, nil
}

// typesKey hashes all that the node's types depend on.
func (t *task) typesKey() cache.Key {
	h := hashSizes(cache.NewHash("types").Key(t.textKey), t.run.sizes)
	if t.usesCgo() {
		h.Strings(t.run.env.Values(slices.Concat(platformSettings, cgoSettings))...).Strings(t.run.BuildFlags...)
	}
	for _, spelled := range slices.Sorted(maps.Keys(t.imports)) {
		h.Strings(spelled, t.imports[spelled].ImportPath)
	}
	for _, dep := range t.deps {
		h.Key(dep.types)
	}
	return h.Sum()
}

func (t *task) factsKey(p *Producer) cache.Key {
	return t.withImportedFacts(combine(p.Key, t.facts[p.Key].below), p.Upstream)
}

func (t *task) withImportedFacts(key cache.Key, producers []*Producer) cache.Key {
	for _, p := range producers {
		key = combine(key, t.facts[p.Key].below)
	}
	return key
}

func (n *node) payloadKey() cache.Key { return cache.NewHash("payload").Key(n.key).Sum() }
