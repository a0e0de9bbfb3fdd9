package scope

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/qualitygate/qualitygate/internal/cache"
	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/parallel"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A loader finds out what the go command makes of one project.
type loader struct {
	*Scope
	project        *source.Project
	selected       []*source.Package
	files          []*File
	env            map[string]string
	goflags, flags Flags
}

// A description is what a loader finds, in the order of its packages and files.
type description struct {
	Listed []bool
	Files  []typed
	// Inputs are the files and directories that it follows from, outside of GOROOT
	// and the module cache. Digest is the hash of their content.
	Inputs []string
	Digest cache.Key
}

// typed is what a build adds to the items of a file.
type typed struct {
	Built   bool
	Initial []item.State
	Exits   []int
}

func (t typed) apply(items []item.Item) Compiled {
	items = slices.Clone(items)
	for i := range items {
		items[i].Initial, items[i].Exits = t.Initial[i], false
	}
	for _, i := range t.Exits {
		items[i].Exits = true
	}
	return Compiled{t.Built, items}
}

// describeOnce reuses a description while its inputs stay the same. Go's own
// coverage needs none, and a small project's tests take hardly longer than making it.
func (ld loader) describeOnce(ctx context.Context) (*description, error) {
	self, err := cache.Executable()
	// These flags name files of their own, which the inputs lack.
	opaque, _ := slices.Concat(ld.goflags, ld.flags).Split("overlay", "modfile", "toolexec")
	if err != nil || opaque != nil || ld.NoCache {
		return ld.describe(ctx)
	}
	hash := cache.NewHash("coverage", fmt.Sprint(ld.env), ld.project.Work).Key(self).Strings(ld.flags.Words()...)
	for _, pkg := range ld.selected {
		hash.Strings(pkg.Dir)
	}
	for _, f := range ld.files {
		hash.Strings(f.Path, f.Hash)
	}
	results, _ := cache.Open() // a nil cache holds nothing
	stored, _ := results.Get(hash.Sum())
	d := &description{}
	began := time.Now()
	if json.Unmarshal(stored, d) == nil && d.Digest == digest(d.Inputs, began) {
		return d, nil
	}
	if d, err = ld.describe(ctx); err == nil {
		d.Digest = digest(d.Inputs, began)
		stored, _ = json.Marshal(d) // text, numbers and booleans always encode
		results.Put(hash.Sum(), stored)
	}
	return d, err
}

func (ld loader) describe(ctx context.Context) (*description, error) {
	listings, err := ld.list(ctx)
	if err != nil {
		return nil, err
	}
	d := &description{Inputs: ld.inputs(listings)}
	facts, err := typeFacts(ld.selected, listings, ld.env["GOARCH"])
	for _, pkg := range ld.selected {
		d.Listed = append(d.Listed, !listings[pkg.ImportPath].ruledOut())
	}
	d.Files = parallel.Map(ld.files, func(f *File) typed {
		items := item.List(f.Syntax(), facts[f.Package])
		t := typed{Built: listings[f.Package.ImportPath].builds(f.File), Initial: item.Initial(items)}
		for i, it := range items {
			if it.Exits {
				t.Exits = append(t.Exits, i)
			}
		}
		return t
	})
	return d, err
}

func (ld loader) inputs(listings map[string]*listing) []string {
	paths := []string{ld.project.Work, filepath.Join(ld.project.Dir, "vendor", "modules.txt")}
	for _, m := range ld.project.Modules {
		paths = append(paths, filepath.Join(m.Dir, "go.mod"))
	}
	for _, pkg := range ld.selected {
		paths = append(paths, pkg.Dir)
	}
	for _, l := range listings {
		if source.Within(ld.env["GOROOT"], l.Dir) || source.Within(ld.env["GOMODCACHE"], l.Dir) {
			continue
		}
		if paths = append(paths, l.Dir); l.Module != nil {
			paths = append(paths, l.Module.GoMod)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// digest hashes files, and the Go files of directories. Of a test, only the name
// counts, and the constraint that may come before its package clause.
// A file that has changed since the given time gets a hash that it will not have
// again, as the go command may have read either version.
func digest(paths []string, since time.Time) cache.Key {
	all := cache.NewHash()
	for _, key := range parallel.Map(paths, func(path string) cache.Key { return digestOne(path, since) }) {
		all.Key(key)
	}
	return all.Sum()
}

func digestOne(path string, since time.Time) cache.Key {
	hash := cache.NewHash()
	add := func(path string) {
		text, _ := os.ReadFile(path) // what cannot be read is as good as empty
		if strings.HasSuffix(path, "_test.go") {
			text, _, _ = bytes.Cut(text, []byte("\npackage "))
		}
		info, err := os.Stat(path)
		hash.Strings(path, fmt.Sprint(err == nil && !info.IsDir() && info.ModTime().After(since))).Bytes(text)
	}
	add(path)
	entries, _ := os.ReadDir(path)
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), ".go") {
			add(filepath.Join(path, e.Name()))
		}
	}
	return hash.Sum()
}
