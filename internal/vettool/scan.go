package vettool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A scan is the outcome of the syntax rules on a project, by directory.
type scan map[string]*share

// A share is one package's part of a scan.
type share struct {
	// Content is the hash of the package's files when they were scanned.
	Content  cache.Key
	Findings []finding.Finding
	Problems []finding.Problem
}

// scanProject runs the syntax rules on the project at dir. The hash changes when
// the output of a unit may change though its files have not.
func scanProject(dir string) (scan, cache.Key, error) {
	set, r, err := engine.Scan(context.Background(), dir)
	if err != nil {
		return nil, cache.Key{}, err
	}
	executable, err := cache.Executable()
	if err != nil {
		return nil, cache.Key{}, err
	}

	s := scan{}
	for _, pkg := range set.Selected {
		s[pkg.Dir] = &share{Content: contentOf(pkg)}
	}
	for _, f := range r.Findings {
		f.Related = nil // go vet would replay their lines after they have moved
		s[filepath.Dir(f.File)].Findings = append(s[filepath.Dir(f.File)].Findings, f)
	}
	var general share // has the problems of no one package
	for _, p := range r.Problems {
		own := cmp.Or(s[filepath.Dir(p.File)], &general)
		own.Problems = append(own.Problems, p)
	}
	h := cache.NewHash().Key(executable)
	hashSettings(h, set)
	for _, pkg := range set.Selected {
		s[pkg.Dir].hashUnseen(h, pkg)
	}
	return s, h.Sum(), general.err()
}

func (own *share) err() error {
	var errs []error
	for _, p := range own.Problems {
		errs = append(errs, p)
	}
	return errors.Join(errs...)
}

func contentOf(pkg *source.Package) cache.Key {
	h := cache.NewHash()
	for _, f := range pkg.Files {
		h.Strings(f.Name()).Bytes(f.Text())
	}
	return h.Sum()
}

// hashSettings adds the files that configure the rules, and where they are.
func hashSettings(h *cache.Hash, set *source.Set) {
	var paths []string
	for _, m := range set.Modules() {
		paths = append(paths, m.Config, baseline.Path(m))
	}
	seen := map[string]bool{}
	for _, pkg := range set.Selected {
		for dir := pkg.Dir; !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir] = true
			paths = append(paths, filepath.Join(dir, "staticcheck.conf"))
		}
	}
	for _, path := range paths {
		if data, err := os.ReadFile(path); err == nil {
			h.Strings(path).Bytes(data)
		}
	}
}

// hashUnseen adds the findings that do not follow from the built files of their
// own package. A changed hash has every dependency analysed again, so it takes
// in as little as it can, and lines only where the file may not be built.
func (own *share) hashUnseen(h *cache.Hash, pkg *source.Package) {
	constrained := slices.ContainsFunc(pkg.Files, func(f *source.File) bool { return f.Constraint() != nil })
	for _, f := range own.Findings {
		switch {
		case pkg.File(f.File).Constraint() != nil:
			h.Strings(f.Location(), f.Rule, f.Message)
		case (f.Rule == "complexity" || f.Rule == "doccover") && !constrained: // a twin can have the comment, or use up a baseline entry
		default:
			h.Strings(f.File, f.Rule, f.Symbol, f.Group, f.Message)
		}
	}
	for _, p := range own.Problems {
		if pkg.File(p.File).Constraint() != nil {
			h.Strings(p.Error())
		}
	}
}

// runKey names the scan of the go command that started this process. A later
// command with the same process ID writes its own before its units begin.
func runKey() cache.Key {
	host, _ := os.Hostname()
	return cache.NewHash("vet", host, strconv.Itoa(os.Getppid())).Sum()
}

// leave stores the scan for the units: one entry for the run, which names the
// shares by their content, so that a unit reads only its own.
func (s scan) leave() {
	store, _ := cache.Open() // without a cache, each unit scans
	defer store.Trim()
	var index strings.Builder
	for dir, own := range s {
		data, _ := json.Marshal(own)
		key := cache.NewHash("share").Bytes(data).Sum()
		if _, ok := store.Get(key); !ok {
			store.Put(key, data)
		}
		fmt.Fprintf(&index, "\x00%s\x00%x", dir, key[:])
	}
	store.Put(runKey(), []byte(index.String()))
}

// shareOf gives what -V=full left for the package, or nil if that is missing or
// was made from other files.
func shareOf(pkg *source.Package) *share {
	store, _ := cache.Open()
	index, _ := store.Get(runKey())
	_, entry, _ := strings.Cut(string(index), "\x00"+pkg.Dir+"\x00")
	var key []byte
	if _, err := fmt.Sscanf(entry, "%32x", &key); err != nil {
		return nil
	}
	data, _ := store.Get(cache.Key(key))
	var own share
	_ = json.Unmarshal(data, &own) // a miss leaves it with no content
	if own.Content != contentOf(pkg) {
		return nil
	}
	return &own
}
