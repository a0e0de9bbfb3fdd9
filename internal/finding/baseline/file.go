package baseline

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
)

// Name is that of the baseline file.
const Name = ".qualitygate-baseline"

// version is the latest of the file's format. Version 2 added the field @file, and
// is written only where an entry has one.
const version = 2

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
	entryLine  = regexp.MustCompile(`^(\.\S*|"\.` + quotedRest + `)` + // package
		`\s+([^\s"#]\S*|"` + quotedRest + `)` + // symbol
		`(?:\s+@([^\s"]\S*?|"` + quotedRest + `)(?:#([1-9]\d{0,8}))?)?` + // file, and which declaration in it
		`\s+(\w[\w-]*)(?:/([\w-]+))?` + // rule and metric
		`(?:\s+(\d{1,9}))?` + // ceiling
		`(?:\s+#\s*(.*))?$`) // note
)

// quotedRest matches a quoted field after its opening quote.
const quotedRest = `(?:[^"\\]|\\.)*"`

// Parse reads the content of the baseline file at path.
func Parse(path string, data []byte) ([]Entry, error) {
	var entries []Entry
	versioned := false
	for i, line := range strings.Split(lineEnds.Replace(bom.Trim(string(data))), "\n") {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case conflictMarker.MatchString(line):
			return nil, finding.Problemf(path, i+1, "unresolved merge conflict: keep the lines of both sides, then run `qualitygate baseline --prune`")
		case !versioned || versionLine.MatchString(line):
			if err := checkVersion(line); err != nil {
				return nil, finding.Problemf(path, i+1, "%v", err)
			}
			versioned = true
		default:
			e, ok := parseEntry(filepath.Dir(path), line)
			if !ok {
				return nil, finding.Problemf(path, i+1, "not a baseline entry: %.80q; the form is `./package symbol [@file] rule[/metric] [ceiling]`", line)
			}
			entries = append(entries, e)
		}
	}
	return entries, nil
}

func checkVersion(line string) error {
	m := versionLine.FindStringSubmatch(line)
	if m == nil {
		return fmt.Errorf("want \"version 1\" before the first entry, found %.60q", line)
	}
	if len(m[1]) > 1 || number(m[1]) > version {
		return fmt.Errorf("the baseline has version %s, and this qualitygate reads up to %d: install a newer one", m[1], version)
	}
	return nil
}

func parseEntry(root, line string) (Entry, bool) {
	m := entryLine.FindStringSubmatch(line)
	if m == nil {
		return Entry{}, false
	}

	var names [3]string
	for i, field := range m[1:4] {
		name, err := unquote(field)
		if err != nil {
			return Entry{}, false
		}
		names[i] = name
	}
	dir, symbol, file := names[0], names[1], names[2]

	key := Key{Dir: filepath.Join(root, dir), Symbol: symbol, Decl: Decl{file, number(m[4])}}
	key.Rule, key.Metric = spelledAsByRun(m[5], m[6])
	return Entry{Key: key, Score: number(m[7]), Note: m[8], stored: true}, true
}

// number reads a few digits, or none as 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func unquote(field string) (string, error) {
	switch {
	case field == "-":
		return "", nil
	case strings.HasPrefix(field, `"`):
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

// field spells the declaration as file or file#n.
func (d Decl) field() string {
	name := quote(d.File)
	if strings.Contains(d.File, "#") {
		name = strconv.Quote(d.File)
	}

	if d.Nth == 0 {
		return name
	}
	return name + "#" + strconv.Itoa(d.Nth)
}

// Line spells the entry as a baseline in the directory root has it.
func (e Entry) Line(root string) string {
	dir := source.Rel(root, e.Dir)
	if dir != "." {
		dir = "./" + dir
	}

	line := quote(dir) + " " + quote(e.Symbol)
	if e.Decl != (Decl{}) {
		line += " @" + e.Decl.field()
	}
	line += " " + strings.TrimSuffix(e.Rule+"/"+e.Metric, "/")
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
	needed := 1
	if slices.ContainsFunc(entries, func(e Entry) bool { return e.Decl != Decl{} }) {
		needed = version
	}
	out := bytes.NewBufferString(fmt.Sprintf("%sversion %d\n", header, needed))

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
