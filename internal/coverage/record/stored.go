package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
)

const (
	format  = "qualitygate-coverage"
	version = 3
	// letters spell the states, in their order.
	letters = "uc0?1"
	maxSize = 64 << 20
)

type stored struct {
	Format  string                `json:"format"`
	Version int                   `json:"version"`
	Runs    []Run                 `json:"runs"`
	Totals  map[string]Ratio      `json:"totals,omitempty"`
	Files   map[string]storedFile `json:"files"`
}

type storedFile struct {
	Hash  string           `json:"sha256"`
	Items string           `json:"items"`
	Tests map[Test]ItemSet `json:"tests,omitempty"`
}

// Encode gives the data in its stored form.
func (d *Data) Encode() []byte {
	s := stored{Format: format, Version: version, Runs: d.Runs, Totals: d.Totals, Files: map[string]storedFile{}}
	for name, f := range d.Files {
		s.Files[name] = storedFile{Hash: f.Hash, Items: Spell(f.States), Tests: f.Tests}
	}

	text, _ := json.MarshalIndent(s, "", "  ") // text and whole numbers always encode
	return append(text, '\n')
}

// Spell gives a letter for each state.
func Spell(states []item.State) string {
	spelt := make([]byte, len(states))
	for i, state := range states {
		spelt[i] = letters[state]
	}
	return string(spelt)
}

// Decode reads the stored form of some data, or several one after the other.
// Errors are placed in the file at path.
func Decode(path string, r io.Reader) (*Data, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	if err != nil {
		return nil, finding.Problemf(path, 0, "%v", err)
	}
	if len(text) > maxSize {
		return nil, finding.Problemf(path, 0, "the data is larger than %d MiB", maxSize>>20)
	}

	// Joined files may each bring a byte order mark.
	text = bytes.ReplaceAll(text, []byte(bom.Mark), nil)
	lineAt := func(offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

	all := &Data{}
	decoder := json.NewDecoder(bytes.NewReader(text))
	for {
		var raw json.RawMessage
		err := decoder.Decode(&raw)
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		if err != nil {
			offset := int64(len(bytes.TrimSpace(text)))
			if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
				offset = bad.Offset
			}
			return nil, finding.Problemf(path, lineAt(offset), "malformed coverage data: %v", err)
		}

		if err := all.load(path, raw); err != nil {
			return nil, finding.Problemf(path, lineAt(decoder.InputOffset()-int64(len(raw))), "%v", err)
		}
	}
}

// load merges in one stored document.
func (d *Data) load(path string, raw []byte) error {
	s, err := parse(raw)
	if err != nil {
		return err
	}

	one := &Data{Runs: s.Runs, Files: map[string]File{}}
	for i := range one.Runs {
		one.Runs[i].Origin = path
	}
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		one.Files[name], err = s.Files[name].decode()
		if err != nil {
			return fmt.Errorf("malformed coverage data: an item of %s %w", name, err)
		}
	}

	// The figures of several documents do not add up.
	d.Totals = nil
	if d.Runs == nil {
		d.Totals = s.Totals
	}
	return d.Add(one)
}

// parse reads a document of any version up to ours. Each version has only added fields.
func parse(raw []byte) (stored, error) {
	var s stored
	err := json.Unmarshal(raw, &s)
	switch {
	// Another format or a later version may not decode, and explains that best.
	case s.Format != format:
		return s, errors.New("this JSON is not coverage data: `qualitygate coverage --out FILE` saves that")
	case s.Version > version:
		return s, fmt.Errorf("the data has version %d, and this qualitygate reads up to %d: upgrade it", s.Version, version)
	case err != nil:
		return s, fmt.Errorf("malformed coverage data: %w", err)
	case s.Version < 1 || len(s.Runs) == 0:
		return s, errors.New("malformed coverage data: it lacks its version or its runs")
	}

	for _, r := range s.Runs {
		if r.Shard != (Shard{}) && !r.Shard.Valid() {
			return s, fmt.Errorf("malformed coverage data: there is no shard %d/%d", r.Shard.Index, r.Shard.Count)
		}
	}
	return s, nil
}

func (f storedFile) decode() (File, error) {
	states := make([]item.State, len(f.Items))
	for i := range states {
		state := strings.IndexByte(letters, f.Items[i])
		if state < 0 {
			return File{}, fmt.Errorf("is not one of %q", letters)
		}
		states[i] = item.State(state)
	}

	for _, set := range f.Tests {
		if len(set) != (len(states)+7)/8 {
			return File{}, errors.New("is missing from the items of a test, or is one too many")
		}
	}
	return File{Hash: f.Hash, States: states, Tests: f.Tests}, nil
}
