package contracts

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/qualitygate/qualitygate/internal/contracts/goapi"
	"github.com/qualitygate/qualitygate/internal/contracts/jsondiff"
	"github.com/qualitygate/qualitygate/internal/finding"
)

// formatVersion is in the first line of every snapshot. That line also tells a
// snapshot from the other files in its directory.
const formatVersion = 1

const extension = ".txt"

// The kinds of snapshot.
const (
	goAPI      = "api"
	jsonOutput = "json"
	textOutput = "text"
)

// A snapshot is one state of a contract.
type snapshot struct {
	kind string
	// body has Unix line ends, and ends in one unless it is empty.
	body string
	api  *goapi.API
	json *jsondiff.Value
}

var (
	header = regexp.MustCompile(`(?m)^# qualitygate snapshot (\d+)(?:: (\w+))?.*\n`)
	// marker is what git writes around a merge conflict. Output that looks like it
	// is stored behind one more backslash than it had.
	marker        = regexp.MustCompile(`(?m)^(<{7}|>{7})( |$)`)
	markerToQuote = regexp.MustCompile(`(?m)^(\\*(<{7}|>{7}))`)
	quotedMarker  = regexp.MustCompile(`(?m)^\\(\\*(<{7}|>{7}))`)
	lineEnd       = regexp.MustCompile(`\r+\n`)
)

// unixText undoes what editors and systems do to text.
func unixText(text string) string {
	text = strings.TrimPrefix(text, "\uFEFF")
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if strings.Contains(text, "\r") {
		text = lineEnd.ReplaceAllString(text, "\n")
	}
	return text
}

// String gives the content of the snapshot's file.
func (s *snapshot) String() string {
	body := s.body
	if s.kind == textOutput {
		body = markerToQuote.ReplaceAllString(body, `\$1`)
	}
	return fmt.Sprintf("# qualitygate snapshot %d: %s. Rewrite it with `qualitygate contracts --update`.\n", formatVersion, s.kind) + body
}

// A stored file is one that has the name of a snapshot.
type stored struct {
	path, text string
}

// ours reports whether the file is a snapshot, be it damaged.
func (f stored) ours() bool {
	at := header.FindStringIndex(f.text)
	return at != nil && (at[0] == 0 || marker.MatchString(f.text[:at[0]]) || strings.TrimSpace(f.text[:at[0]]) == "")
}

// replaceable says why the file must not be written over.
func (f stored) replaceable() error {
	if !f.ours() {
		if strings.TrimSpace(f.text) == "" || marker.MatchString(f.text) {
			return nil
		}
		return finding.Problemf(f.path, 1, "not a snapshot, since it lacks their first line: move it away, or set contracts.dir")
	}
	written := header.FindStringSubmatch(f.text)[1]
	if version, err := strconv.Atoi(written); err != nil || version > formatVersion {
		return finding.Problemf(f.path, 1, "the snapshot has format %s, and this qualitygate reads format %d: upgrade qualitygate", written, formatVersion)
	}
	return nil
}

// damaged is the remedy for a file that can be replaced, and not read.
const damaged = ": restore the file, or rewrite it with `qualitygate contracts --update` and review the diff"

func (f stored) parse() (*snapshot, error) {
	if err := f.replaceable(); err != nil {
		return nil, err
	}
	if strings.Contains(f.text, "<<<<<<<") || strings.Contains(f.text, ">>>>>>>") {
		if at := marker.FindStringIndex(f.text); at != nil {
			return nil, finding.Problemf(f.path, 1+strings.Count(f.text[:at[0]], "\n"),
				"the snapshot has merge-conflict markers: finish merging the code, then run `qualitygate contracts --update`")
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
		s.api, err = goapi.Parse(s.body, at)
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
		return nil, finding.Problemf(dir, 0, "cannot list the snapshots: %v", cmp.Or(errors.Unwrap(err), err))
	}
	files := map[string]stored{}
	for _, entry := range entries {
		name, path := nameOf(entry.Name()), filepath.Join(dir, entry.Name())
		if name == "" || !entry.Type().IsRegular() && entry.Type() != fs.ModeSymlink {
			continue
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, finding.Problemf(path, 0, "%v", errors.Unwrap(err))
		}
		files[name] = stored{path, unixText(string(data))}
	}
	return files, nil
}
