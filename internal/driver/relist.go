package driver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// A listing is the output of go list, kept because that command takes longer
// than all the rest of a warm run. It names directories, so unlike the results
// it serves one checkout only.
type listing struct {
	Packages []*listed
	// Inputs is the hash of what the go command read to make it.
	Inputs cache.Key
}

func (r *run) cachedList(ctx context.Context) ([]*listed, error) {
	// With an overlay or another go.mod, the go command reads files that we do not know of.
	flags := strings.Join(append(slices.Clone(r.BuildFlags), r.env["GOFLAGS"]), " ")
	if r.Cache == nil || strings.Contains(flags, "overlay") || strings.Contains(flags, "modfile") {
		return r.list(ctx)
	}
	key := r.listingKey(flags)
	var old listing
	if data, _ := r.Cache.Get(key); gob.NewDecoder(bytes.NewReader(data)).Decode(&old) == nil {
		if inputs, _ := r.inputs(old.Packages); inputs == old.Inputs {
			return old.Packages, nil
		}
	}
	// The clock that stamps files can lag by a tick.
	began := time.Now().Add(-20 * time.Millisecond)
	packages, err := r.list(ctx)
	// What mends an error, such as a new directory or a download, is not among the inputs.
	if err != nil || slices.ContainsFunc(packages, func(p *listed) bool { return p.Error != nil && !p.unbuilt() }) {
		return packages, err
	}
	if inputs, newest := r.inputs(packages); newest.Before(began) {
		var data bytes.Buffer
		_ = gob.NewEncoder(&data).Encode(listing{packages, inputs}) // half of one would be a miss
		r.Cache.Put(key, data.Bytes())
	}
	return packages, nil
}

func (r *run) listingKey(flags string) cache.Key {
	h := cache.NewHash("listing", r.project.Dir, r.project.Work, flags, fmt.Sprint(r.Tests, r.env)).Key(r.salt)
	h.Strings(r.patterns()...)
	// A new directory can make an import ambiguous, and a new go.mod take a package away.
	for _, p := range r.project.Packages() {
		h.Strings(p.Dir, p.ImportPath)
	}
	return h.Sum()
}

// An input is the hash of some files, and the latest time at which one changed.
type input struct {
	hash   cache.Hash
	newest time.Time
}

// inputs hashes everything that can change and that go list read.
func (r *run) inputs(packages []*listed) (cache.Key, time.Time) {
	var all input
	for _, name := range []string{r.project.Work, r.project.Work + ".sum", filepath.Join(r.project.Dir, "vendor", "modules.txt")} {
		all.add(name, wholeFile)
	}
	var dirs, mustExist []string
	for _, m := range r.project.Modules {
		all.add(filepath.Join(m.Dir, "go.mod"), wholeFile)
		all.add(filepath.Join(m.Dir, "go.sum"), wholeFile)
	}
	for _, p := range packages {
		if r.version(p) != "" {
			mustExist = append(mustExist, cmp.Or(p.Module, &module{Dir: r.env["GOROOT"]}).Dir)
			continue
		}
		dirs = append(dirs, p.Dir)
		for _, name := range p.EmbedFiles {
			mustExist = append(mustExist, filepath.Join(p.Dir, name))
		}
	}
	for _, dir := range r.replacements() {
		all.add(filepath.Join(dir, "go.mod"), wholeFile)
	}
	for _, path := range distinct(mustExist) {
		_, err := os.Stat(path)
		all.hash.Strings(fmt.Sprint(err))
	}
	for _, in := range parallel.Map(distinct(dirs), directoryInput) {
		all.hash.Key(in.hash.Sum())
		all.saw(in.newest)
	}
	return all.hash.Sum(), all.newest
}

// replacements gives the directories that replace modules. Their go.mod files
// take part in choosing versions even if none of their packages is imported.
func (r *run) replacements() []string {
	dirs := slices.Clone(r.project.Replacements)
	for _, m := range r.project.Modules {
		dirs = append(dirs, m.Replacements()...)
	}
	return dirs
}

func directoryInput(dir string) *input {
	in := new(input)
	if info, err := os.Stat(dir); err == nil {
		in.saw(info.ModTime())
	}
	entries, _ := os.ReadDir(dir) // a directory that is gone hashes as empty
	for _, e := range entries {
		switch ext := filepath.Ext(e.Name()); {
		case strings.HasSuffix(e.Name(), "_test.go"):
			in.add(filepath.Join(dir, e.Name()), testHeader)
		case ext == ".go":
			in.add(filepath.Join(dir, e.Name()), goHeader)
		case source.IsOtherSource(e.Name()) || ext == ".mod":
			in.add(filepath.Join(dir, e.Name()), wholeFile)
		}
	}
	return in
}

func (in *input) add(path string, relevant func([]byte) []byte) {
	data, err := source.Read(path)
	in.hash.Strings(path, fmt.Sprint(err)).Bytes(relevant(data))
	if info, err := os.Stat(path); err == nil {
		in.saw(info.ModTime())
	}
}

func (in *input) saw(t time.Time) {
	if t.After(in.newest) {
		in.newest = t
	}
}

func wholeFile(data []byte) []byte { return data }

// goHeader gives the part of a Go file that go list depends on: all up to the
// end of the imports, and any //go:embed lines.
func goHeader(data []byte) []byte {
	f, err := parser.ParseFile(token.NewFileSet(), "", data, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return data
	}
	end := f.End() - f.FileStart
	header := slices.Clip(data[:end])
	if bytes.Contains(header, []byte("embed")) {
		for line := range bytes.Lines(data[end:]) {
			if bytes.Contains(line, []byte("//go:embed")) {
				header = append(header, line...)
			}
		}
	}
	return header
}

var testSignature = regexp.MustCompile(`func\s+(?:Test|Benchmark|Fuzz)[^{]*`)

// testHeader adds the signatures of a file's tests, which go list checks.
func testHeader(data []byte) []byte {
	return slices.Concat(goHeader(data), bytes.Join(testSignature.FindAll(data, -1), nil))
}

func distinct(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
}
