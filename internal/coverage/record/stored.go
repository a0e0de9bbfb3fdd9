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
)

const (
	format  = "qualitygate-coverage"
	version = 1
	// letters spell the states, in their order.
	letters = "uc0?1"
	maxSize = 64 << 20
)

type stored struct {
	Format  string                `json:"format"`
	Version int                   `json:"version"`
	Runs    []Run                 `json:"runs"`
	Files   map[string]storedFile `json:"files"`
}

type storedFile struct {
	Hash  string `json:"sha256"`
	Items string `json:"items"`
}

// Encode gives the data in its stored form.
func (d *Data) Encode() []byte {
	s := stored{Format: format, Version: version, Runs: d.Runs, Files: map[string]storedFile{}}
	for name, f := range d.Files {
		spelt := make([]byte, len(f.States))
		for i, state := range f.States {
			spelt[i] = letters[state]
		}
		s.Files[name] = storedFile{f.Hash, string(spelt)}
	}
	text, _ := json.MarshalIndent(s, "", "  ") // text and whole numbers always encode
	return append(text, '\n')
}

// Decode reads the stored form of some data, or several one after the other.
// Errors are placed in the file at path.
func Decode(path string, r io.Reader) (*Data, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	if len(text) > maxSize {
		err = fmt.Errorf("the data is larger than %d MiB", maxSize>>20)
	}
	if err != nil {
		return nil, finding.Problemf(path, 0, "%v", err)
	}
	text = bytes.ReplaceAll(text, []byte("\uFEFF"), nil)
	lineAt := func(offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	all := &Data{}
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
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
	var s stored
	err := json.Unmarshal(raw, &s) // a later version may fail here, and is named first
	switch {
	case s.Format != format:
		return errors.New("this JSON is not coverage data: `qualitygate coverage --out FILE` saves that")
	case s.Version > version:
		return fmt.Errorf("the data has version %d, and this qualitygate reads version %d: upgrade it", s.Version, version)
	case err != nil:
		return fmt.Errorf("malformed coverage data: %w", err)
	case s.Version < 1 || len(s.Runs) == 0:
		return errors.New("malformed coverage data: it lacks its version or its runs")
	}
	for i, r := range s.Runs {
		if r.Shard != (Shard{}) && !r.Shard.Valid() {
			return fmt.Errorf("malformed coverage data: there is no shard %d/%d", r.Shard.Index, r.Shard.Count)
		}
		s.Runs[i].Origin = path
	}
	one := &Data{Runs: s.Runs, Files: map[string]File{}}
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		f := s.Files[name]
		if strings.Trim(f.Items, letters) != "" {
			return fmt.Errorf("malformed coverage data: an item of %s is not one of %q", name, letters)
		}
		states := make([]item.State, len(f.Items))
		for i := range states {
			states[i] = item.State(strings.IndexByte(letters, f.Items[i]))
		}
		one.Files[name] = File{f.Hash, states}
	}
	return d.Add(one)
}
