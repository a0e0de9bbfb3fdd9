package baseline

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// Name is that of the baseline file.
const Name = ".qualitygate-baseline"

// version is that of the file's format.
const version = 1

const header = `# Known findings, which qualitygate lets pass as long as they get no worse.
# ` + "`qualitygate baseline --prune`" + ` removes what has been fixed.
# Each line is: package symbol rule[/metric] [ceiling] [# note]
`

var (
	lineEnds       = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	conflictMarker = regexp.MustCompile(`^(<{7}|={7}|>{7}|\|{7})`)
	versionLine    = regexp.MustCompile(`^version\s+([1-9]\d*)$`)
	// A field is quoted as in Go if it has a space or is otherwise odd.
	plainField = regexp.MustCompile(`^[\pL_.][\pL\pN!-~]*$`)
	entryLine  = regexp.MustCompile(`^(\.[^\s]*|"\.(?:[^"\\]|\\.)*")\s+([^\s"#]\S*|"(?:[^"\\]|\\.)*")\s+(\w+)(?:/([\w-]+))?(?:\s+(\d{1,9}))?(?:\s+#\s*(.*))?$`)
)

// Parse reads the content of the baseline file at path.
func Parse(path string, data []byte) ([]Entry, error) {
	var entries []Entry
	number, versioned := 0, false
	for line := range strings.Lines(lineEnds.Replace(strings.TrimPrefix(string(data), "\uFEFF"))) {
		number++
		var err error
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case conflictMarker.MatchString(line):
			err = errors.New("unresolved merge conflict: keep the lines of both sides, then run `qualitygate baseline --prune`")
		case !versioned || versionLine.MatchString(line):
			versioned, err = true, checkVersion(line)
		default:
			var e Entry
			e, err = parseEntry(filepath.Dir(path), line)
			entries = append(entries, e)
		}
		if err != nil {
			return nil, finding.Problemf(path, number, "%v", err)
		}
	}
	return entries, nil
}

func checkVersion(line string) error {
	switch m := versionLine.FindStringSubmatch(line); {
	case m == nil:
		return fmt.Errorf("want \"version %d\" before the first entry, found %.60q", version, line)
	case m[1] != strconv.Itoa(version):
		return fmt.Errorf("the baseline has version %s, and this qualitygate reads up to %d: install a newer one", m[1], version)
	}
	return nil
}

func parseEntry(root, line string) (Entry, error) {
	const bad = "not a baseline entry: %.80q; the form is `./package symbol rule[/metric] [ceiling]`"
	m := entryLine.FindStringSubmatch(line)
	if m == nil {
		return Entry{}, fmt.Errorf(bad, line)
	}
	dir, badDir := unquote(m[1])
	symbol, badSymbol := unquote(m[2])
	if errors.Join(badDir, badSymbol) != nil {
		return Entry{}, fmt.Errorf(bad, line)
	}
	score, _ := strconv.Atoi(m[5]) // digits, or none
	return Entry{Key: Key{filepath.Join(root, dir), symbol, m[3], m[4]}, Score: score, Note: m[6], stored: true}, nil
}

func unquote(field string) (string, error) {
	switch {
	case field == "-":
		return "", nil
	case field[0] == '"':
		return strconv.Unquote(field)
	}
	return field, nil
}

func quote(field string) string {
	switch {
	case field == "":
		return "-"
	case !plainField.MatchString(field):
		return strconv.Quote(field)
	}
	return field
}

// Line spells the entry as a baseline in the directory root has it.
func (e Entry) Line(root string) string {
	dir := source.Rel(root, e.Dir)
	if dir != "." {
		dir = "./" + dir
	}
	line := quote(dir) + " " + quote(e.Symbol) + " " + strings.TrimSuffix(e.Rule+"/"+e.Metric, "/")
	if e.Score > 0 {
		line += " " + strconv.Itoa(e.Score)
	}
	if e.Note != "" {
		line += " # " + e.Note
	}
	return line
}

// Format gives the content of a baseline in root. It has no totals, dates or
// hashes, on which every two branches would conflict, and a blank line keeps one
// package's changes from touching the next's.
func Format(root string, entries []Entry) []byte {
	out := bytes.NewBufferString(fmt.Sprintf("%sversion %d\n", header, version))
	entries = slices.Clone(entries)
	// By the slashed path, so that all platforms agree.
	slices.SortFunc(entries, func(a, b Entry) int {
		a.Dir, b.Dir = filepath.ToSlash(a.Dir), filepath.ToSlash(b.Dir)
		return a.compare(b)
	})
	for i, e := range entries {
		if i == 0 || e.Dir != entries[i-1].Dir {
			out.WriteByte('\n')
		}
		out.WriteString(e.Line(root) + "\n")
	}
	return out.Bytes()
}
