package reuse

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A unitID names a package, with or without its test files.
type unitID struct {
	Path  string
	Tests bool `json:",omitempty"`
}

// A unit is the Go source of one package, as it is now.
type unit struct {
	unitID
	// dir is "" for a package that is not local.
	dir string
	// key stands for the exact bytes, and names the summary in the cache.
	key     cache.Key
	paths   []string
	summary func() *summary
}

// A sourceFile is a file of a unit.
type sourceFile struct {
	name   string
	text   []byte
	probed bool
}

func (t *Tree) unit(id unitID) *unit {
	return t.units.get(id, func() *unit {
		u := &unit{unitID: id, dir: t.dirOf(id.Path)}
		files, foreign := t.read(u)

		hash := cache.NewHash("summary", id.Path, fmt.Sprint(foreign)).Key(t.base)
		for _, f := range files {
			hash.Strings(f.name, fmt.Sprint(f.probed)).Bytes(f.text)
		}
		u.key = hash.Sum()

		u.summary = sync.OnceValue(func() *summary {
			if s := t.storedSummary(u.key); s != nil {
				return s
			}
			s := summarize(files, foreign)
			text, _ := json.Marshal(s) // text and numbers always encode
			t.Store.Put(u.key, text)
			return s
		})
		return u
	})
}

// read gives the unit's Go files, and whether it has source in another language.
// What cannot be read counts as empty, which the go command then refuses to build.
func (t *Tree) read(u *unit) (files []sourceFile, foreign bool) {
	entries, _ := os.ReadDir(u.dir)
	for _, entry := range entries {
		name := entry.Name()
		foreign = foreign || source.IsOtherSource(name)
		if filepath.Ext(name) != ".go" || !u.Tests && strings.HasSuffix(name, "_test.go") || strings.ContainsAny(name[:1], "._") {
			continue
		}

		path := filepath.Join(u.dir, name)
		content, _ := t.scope.Set.Snapshot.Read(path)
		files, u.paths = append(files, sourceFile{name, content.Text, t.probed[path]}), append(u.paths, path)
	}
	return files, foreign
}

// storedSummary gives nil for one that the cache does not have.
func (t *Tree) storedSummary(key cache.Key) *summary {
	var s summary
	if text, _ := t.Store.Get(key); json.Unmarshal(text, &s) != nil {
		return nil
	}
	return &s
}
