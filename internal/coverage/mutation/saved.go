package mutation

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/merge"
	"github.com/qualitygate/qualitygate/internal/coverage/mutation/trial"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

const (
	format  = "qualitygate-mutation"
	version = 1
	maxSize = 64 << 20
)

// saved is the stored form of some verdicts.
type saved struct {
	Format  string               `json:"format"`
	Version int                  `json:"version"`
	Files   map[string]savedFile `json:"files"`
	Idle    []record.Test        `json:"testsThatKillNothing,omitempty"`
}

type savedFile struct {
	Hash string `json:"sha256"`
	// Mutants are keyed by ID.
	Mutants map[string]trial.Verdict `json:"mutants"`
}

func keyOf(f *source.File) string { return f.Package.ImportPath + "/" + f.Name() }

// Encode gives the verdicts in their stored form.
func (r *Result) Encode() []byte {
	s := saved{Format: format, Version: version, Files: map[string]savedFile{}, Idle: r.Idle}
	for _, m := range r.Mutants {
		if _, ok := s.Files[keyOf(m.File)]; !ok {
			s.Files[keyOf(m.File)] = savedFile{record.Hash(m.File.Text()), map[string]trial.Verdict{}}
		}
		s.Files[keyOf(m.File)].Mutants[m.ID] = r.Verdict(m)
	}
	text, _ := json.MarshalIndent(s, "", "  ") // text and whole numbers always encode
	return append(text, '\n')
}

// Merge takes the verdicts from saved files, which paths name as they do for coverage.
// Every mutant of the plan must have one.
func (p *Plan) Merge(paths []string, focus Focus) (*Result, error) {
	files, err := filesAt(p.Scope.Set.Dir, paths)
	if err != nil {
		return nil, err
	}

	r := &Result{Plan: p, Result: trial.Result{Verdicts: map[string]trial.Verdict{}}}
	for _, path := range files {
		s, err := read(path)
		if err != nil {
			return nil, err
		}
		if err := r.add(s, focus); err != nil {
			return nil, finding.Problemf(path, 0, "%v", err)
		}
	}
	r.Idle = slices.Compact(slices.Sorted(slices.Values(r.Idle)))

	if missing := r.With(""); len(missing) > 0 {
		at := missing[0].Place()
		return nil, fmt.Errorf("the data has no verdict for %s, the first at %s:%d: a shard is missing, or ran with other packages or another --since",
			spelling.Count(len(missing), "mutant"), source.Rel(p.Scope.Set.Dir, at.File), at.Line)
	}
	return r, nil
}

func filesAt(dir string, patterns []string) ([]string, error) {
	var files []string
	for _, pattern := range patterns {
		paths, err := merge.Expand(dir, pattern)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			entries, err := os.ReadDir(path)
			if err != nil { // reading it as a file says what is wrong
				files = append(files, path)
			}
			for _, entry := range entries {
				files = append(files, filepath.Join(path, entry.Name()))
			}
		}
	}
	return files, nil
}

// strength orders the statuses: a kill by any run is a kill.
var strength = []trial.Status{"", trial.Ignored, trial.Uncovered, trial.Survived, trial.Killed}

func (r *Result) add(s saved, focus Focus) error {
	known := maps.Clone(r.Others)
	for _, m := range r.Mutants {
		known[m.ID] = true
	}

	for _, f := range r.Scope.Files {
		file, ok := s.Files[f.Key]
		if !ok || !focus.Takes(f.File) {
			continue
		}
		if file.Hash != f.Hash {
			return fmt.Errorf("%s has changed since the data was saved, so run its mutants anew", source.Rel(r.Scope.Set.Dir, f.Path))
		}
		if err := r.addFile(file, source.Rel(r.Scope.Set.Dir, f.Path), known); err != nil {
			return err
		}
	}
	r.Idle = append(r.Idle, s.Idle...)
	return nil
}

// addFile keeps the stronger verdict of each mutant. known has the IDs that there are.
func (r *Result) addFile(file savedFile, name string, known map[string]bool) error {
	for _, id := range slices.Sorted(maps.Keys(file.Mutants)) {
		v := file.Mutants[id]
		if !slices.Contains(strength[1:], v.Status) {
			return fmt.Errorf("malformed mutation data: mutant %s has the status %q", id, v.Status)
		}
		if !known[id] {
			return fmt.Errorf("%s has no mutant %s here: merge with the platform, the tags and the version of qualitygate that ran it", name, id)
		}
		if slices.Index(strength, v.Status) > slices.Index(strength, r.Verdicts[id].Status) {
			r.Verdicts[id] = v
		}
	}
	return nil
}

func read(path string) (saved, error) {
	f, err := os.Open(path)
	if err != nil {
		return saved{}, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, maxSize+1))
	if err != nil {
		return saved{}, err
	}
	if len(text) > maxSize {
		return saved{}, finding.Problemf(path, 0, "the data is larger than %d MiB", maxSize>>20)
	}
	return decode(path, bom.Trim(text))
}

func decode(path string, text []byte) (s saved, err error) {
	err = json.Unmarshal(text, &s)
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		return s, finding.Problemf(path, 1+bytes.Count(text[:bad.Offset], []byte("\n")), "malformed mutation data: %v", err)
	}

	switch {
	case s.Format != format:
		return s, finding.Problemf(path, 0, "this JSON is not mutation data: `qualitygate mutate --out FILE` saves that")
	case s.Version > version:
		return s, finding.Problemf(path, 0, "the data has version %d, and this qualitygate reads up to %d: upgrade it", s.Version, version)
	case err != nil:
		return s, finding.Problemf(path, 0, "malformed mutation data: %v", err)
	}
	return s, nil
}
