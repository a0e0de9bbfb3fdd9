// Package record holds the data of coverage runs: the state of every item, by
// file. It merges such data, and stores it.
package record

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
)

// Data is what some runs covered. The zero value is that of no run.
type Data struct {
	Runs []Run
	// Files are keyed by import path and file name, as in a profile.
	Files map[string]File
	// Totals are the figures that the gate gave, by metric. Only the data of one whole
	// run or merge has them.
	Totals map[string]Ratio
}

// A Ratio is how many items of a metric were covered.
type Ratio struct {
	Covered int `json:"covered"`
	Total   int `json:"total"`
}

// A File has a state for each item of one version of a source file.
type File struct {
	Hash   string
	States []item.State
	// Tests has the items that each test reaches, where a run has recorded that.
	Tests map[Test]ItemSet
}

// Matches reports whether the states are for the source with this hash and so many items.
func (f File) Matches(hash string, items int) bool { return f.Hash == hash && len(f.States) == items }

// A Run says how some data came about.
type Run struct {
	Context
	// Shard is the run's share of the tests, if it had one.
	Shard Shard `json:"shard,omitzero"`
	// Failure says what went wrong with the tests, if anything.
	Failure string `json:"failure,omitempty"`
	// FailedTests are those that the output has named.
	FailedTests []FailedTest `json:"failedTests,omitempty"`
	// Seconds has the time that the tests of each package took, by import path.
	Seconds map[string]float64 `json:"seconds,omitempty"`
	// PerTest is set if the run has recorded which tests reach each item.
	PerTest bool `json:"perTest,omitempty"`
	// Origin is the file that the run was read from.
	Origin string `json:"-"`
}

// A Context is what decides which files a go command builds.
type Context struct {
	GOOS   string `json:"goos"`
	GOARCH string `json:"goarch"`
	Cgo    bool   `json:"cgo"`
	// Tags are sorted, and separated by commas.
	Tags string `json:"tags,omitempty"`
}

// A Shard is share number Index, from 1, out of Count.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
	// Suite tells apart the sets of packages that were shared out.
	Suite string `json:"suite"`
}

// MaxShards is the largest number of shares.
const MaxShards = 10_000

// Valid reports whether there is such a share.
func (s Shard) Valid() bool { return 1 <= s.Index && s.Index <= s.Count && s.Count <= MaxShards }

// Hash identifies a source file's text, whatever line ends a checkout gave it.
func Hash(text []byte) string {
	text = bytes.ReplaceAll(bom.Trim(text), []byte("\r\n"), []byte("\n"))
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// Add merges more into d. It fails if they have different versions of a file.
func (d *Data) Add(more *Data) error {
	for _, r := range more.Runs {
		if i, have := slices.BinarySearchFunc(d.Runs, r, compareRuns); !have {
			d.Runs = slices.Insert(d.Runs, i, r)
		}
	}

	if d.Files == nil {
		d.Files = map[string]File{}
	}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(more.Files)) {
		f := more.Files[name]
		switch have, ok := d.Files[name]; {
		case !ok:
			d.Files[name] = File{f.Hash, slices.Clone(f.States), joinTests(nil, f.Tests)}
		case !have.Matches(f.Hash, len(f.States)):
			errs = append(errs, fmt.Errorf("the data is of two versions of %s: measure all of it at one commit", name))
		default:
			item.Join(have.States, f.States)
			have.Tests = joinTests(have.Tests, f.Tests)
			d.Files[name] = have
		}
	}
	return errors.Join(errs...)
}

// compareRuns takes a run for the same, whichever file it was read from.
func compareRuns(a, b Run) int {
	a.Origin = b.Origin
	return strings.Compare(fmt.Sprintf("%#v", a), fmt.Sprintf("%#v", b))
}

// MissingShards returns an error for each sharded run of which only a part is here.
func (d *Data) MissingShards() error {
	type share struct {
		Context
		Shard
	}
	have, checked := map[share]bool{}, map[share]bool{}
	for _, r := range d.Runs {
		have[share{r.Context, r.Shard}] = true
	}

	var errs []error
	for _, r := range d.Runs {
		first := share{r.Context, Shard{1, r.Shard.Count, r.Shard.Suite}}
		if checked[first] {
			continue
		}
		checked[first] = true

		var missing []string
		for s := first; s.Index <= s.Count; s.Index++ {
			if !have[s] {
				missing = append(missing, fmt.Sprintf("shard %d/%d", s.Index, s.Count))
			}
		}
		if missing != nil {
			errs = append(errs, finding.Problemf(r.Origin, 0, "shard %d/%d on %s/%s is here, but missing are: %s",
				r.Shard.Index, r.Shard.Count, r.GOOS, r.GOARCH, strings.Join(missing, ", ")))
		}
	}
	return errors.Join(errs...)
}

// Seconds gives the longest time that each package's tests took in any run.
func (d *Data) Seconds() map[string]float64 {
	longest := map[string]float64{}
	for _, r := range d.Runs {
		for path, seconds := range r.Seconds {
			longest[path] = max(longest[path], seconds)
		}
	}
	return longest
}
