package contracts

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/qualitygate/qualitygate/internal/contracts/goapi"
	"github.com/qualitygate/qualitygate/internal/contracts/jsondiff"
	"github.com/qualitygate/qualitygate/internal/finding"
)

// A stored file is one that has the name of a snapshot.
type stored struct {
	path string
	// saved is the file's content, and text the same with Unix line ends.
	saved, text string
}

func newStored(path string, data []byte) stored {
	saved := string(data)
	return stored{path, saved, unixText(saved)}
}

// isSnapshot reports whether the file is a snapshot, even a damaged one.
func (f stored) isSnapshot() bool {
	at := header.FindStringIndex(f.text)
	return at != nil && (at[0] == 0 || marker.MatchString(f.text[:at[0]]) || strings.TrimSpace(f.text[:at[0]]) == "")
}

// replaceable says why the file must not be written over.
func (f stored) replaceable() error {
	if !f.isSnapshot() {
		if strings.TrimSpace(f.text) == "" || marker.MatchString(f.text) {
			return nil
		}
		if !utf8.ValidString(f.text) {
			return finding.Problemf(f.path, 1, "not a snapshot, since it is not UTF-8 text: save it as UTF-8, or move it away")
		}
		return finding.Problemf(f.path, 1, "not a snapshot, since it lacks their first line: move it away, or set contracts.dir")
	}

	if format := f.format(); format > formatVersion {
		return finding.Problemf(f.path, 1, "the snapshot has format %s, and this qualitygate reads format %d: upgrade qualitygate",
			header.FindStringSubmatch(f.text)[1], formatVersion)
	}
	return nil
}

// format gives the version in the header, which the file must have.
func (f stored) format() int {
	format, _ := strconv.Atoi(header.FindStringSubmatch(f.text)[1]) // too many digits give the largest int
	return format
}

// damaged is the remedy for a file that can be replaced, and not read.
const damaged = ": restore the file, or rewrite it with `qualitygate contracts --update` and review the diff"

func (f stored) parse() (*snapshot, error) {
	if err := f.replaceable(); err != nil {
		return nil, err
	}

	number := 0
	for line := range strings.Lines(f.text) {
		switch number++; {
		case marker.MatchString(line[:min(len(line), 8)]):
			return nil, finding.Problemf(f.path, number,
				"the snapshot has merge-conflict markers: finish merging the code, then run `qualitygate contracts --update`")
		case !utf8.ValidString(line):
			return nil, finding.Problemf(f.path, number, "the snapshot is not UTF-8 text%s", damaged)
		}
	}

	match := header.FindStringSubmatchIndex(f.text)
	if match == nil {
		return nil, finding.Problemf(f.path, 1, "the snapshot is empty%s", damaged)
	}

	s := &snapshot{kind: string(header.ExpandString(nil, "$2", f.text, match)), body: f.text[match[1]:]}
	at := finding.Place{File: f.path, Line: 1 + strings.Count(f.text[:match[1]], "\n")}
	var err error
	switch s.kind {
	case goAPI:
		s.api, err = goapi.Parse(s.body, f.format(), at)
	case jsonOutput:
		s.json, err = jsondiff.Parse(s.body, at)
	case textOutput:
		s.body = quotedMarker.ReplaceAllString(s.body, "$1")
	default:
		err = finding.Problemf(f.path, 1, "unknown kind of snapshot %q", s.kind)
	}

	if problem, ok := errors.AsType[finding.Problem](err); ok {
		problem.Message += damaged
		return nil, problem
	}
	return s, nil
}

// nameOf gives the contract that a file could be the snapshot of, or "".
func nameOf(file string) string {
	if name, ok := strings.CutSuffix(file, extension); ok && contractName.MatchString(name) {
		return name
	}
	return ""
}

// readStored gives the files in dir that have the name of a snapshot.
func readStored(dir string) (map[string]stored, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, finding.Problemf(dir, 0, "cannot list the snapshots: %v", errors.Unwrap(err))
	}
	files := map[string]stored{}
	for _, entry := range entries {
		name, path := nameOf(entry.Name()), filepath.Join(dir, entry.Name())
		if name == "" {
			continue
		}

		info, err := os.Stat(path)
		switch {
		case err != nil:
			return nil, finding.Problemf(path, 0, "%v", errors.Unwrap(err))
		case !info.Mode().IsRegular():
			continue
		case info.Size() > maxSnapshot:
			return nil, finding.Problemf(path, 0, "the file is larger than the limit of %d MiB for a snapshot: move it away", maxSnapshot>>20)
		}

		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files[name] = newStored(path, data)
	}
	return files, nil
}
