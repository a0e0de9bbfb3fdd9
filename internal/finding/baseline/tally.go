package baseline

import (
	"bytes"
	"fmt"
	"go/ast"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A Tally is the findings of a run as entries. Most findings are one entry, but
// some are several, and some entries sum up several findings.
type Tally struct {
	// Entries are what a baseline of this run would hold.
	Entries []Entry

	findings []finding.Finding
	// causes has, for each entry, the indexes of its findings.
	causes [][]int
	// shared has the index of each entry that several findings may feed.
	shared   map[Key]int
	packages map[string]*source.Package
	root     string
	// copies has the copies of each clone finding that lie in the packages.
	copies map[int][]clone
}

// NewTally makes the entries for findings in the set's selected packages.
func NewTally(set *source.Set, findings []finding.Finding) *Tally {
	t := &Tally{findings: slices.Clone(findings), root: set.Root,
		shared: map[Key]int{}, packages: map[string]*source.Package{}, copies: map[int][]clone{}}
	finding.Sort(t.findings)
	for _, pkg := range set.Selected {
		t.packages[pkg.Dir] = pkg
	}

	cloned := map[*source.File]*clonedFile{}
	for i, f := range t.findings {
		if f.Rule == cloneRule {
			t.addClone(i, cloned)
		} else {
			t.addFinding(i)
		}
	}
	for _, c := range cloned {
		t.countCopiedTokens(c)
	}
	return t
}

// Dirs gives the packages whose past decides on the findings.
func (t *Tally) Dirs() map[string]bool {
	dirs := map[string]bool{}
	for _, e := range t.Entries {
		dirs[e.Dir] = true
		if e.Metric != capMetric {
			continue
		}
		for dir := range t.packages {
			dirs[dir] = true
		}
	}
	return dirs
}

// file gives the Go file at path, or nil if it is none of the selected packages.
func (t *Tally) file(path string) *source.File {
	if pkg := t.packages[filepath.Dir(path)]; pkg != nil {
		return pkg.File(path)
	}
	return nil
}

func (t *Tally) add(e Entry, causes ...int) {
	t.Entries, t.causes = append(t.Entries, e), append(t.causes, causes)
}

// count adds n to the one entry that a key has, and gives the entry's index.
func (t *Tally) count(key Key, n int, causes ...int) int {
	at, ok := t.shared[key]
	if !ok {
		at = len(t.Entries)
		t.shared[key] = at
		t.add(Entry{Key: key})
	}
	t.Entries[at].Score += n
	t.causes[at] = append(t.causes[at], causes...)
	return at
}

func (t *Tally) addFinding(i int) {
	f := t.findings[i]
	e := Entry{Key: Key{Dir: filepath.Dir(f.File), Rule: f.Rule, Metric: f.Metric}, Score: f.Score}
	file := t.file(f.File)
	if file != nil {
		e.Key = KeyAt(file, file.Pos(f.Line, f.Column), f.Symbol, f.Rule, f.Metric)
	}

	known, _ := rule.Lookup(f.Rule)
	switch {
	case f.Metric == capMetric:
		e.Dir = file.Package.Module.Peers()[0].Dir
	case f.Rule == "orphan" && f.Metric == "file":
		t.addOrphanFile(i, e, file)
		return
	case f.Metric == "file":
		e.Note = Note(file.Name())
	case known.Group == rule.Gate && f.Arrow == nil:
	case file == nil: // assembly
		e.Note = Note(f.Message)
	case importAt(file, f.Place) != "":
		// Splitting a file repeats its imports, so one entry stands for them all.
		e.Symbol, e.Decl = importAt(file, f.Place), Decl{}
		t.count(e.Key, 0, i)
		return
	default:
		e.Note, e.code = Note(f.Message), lineAt(file, f.Line)
		// go vet checks external tests apart, and could spend one entry twice.
		if known.Needs != 0 && file.Test && strings.HasSuffix(file.Syntax().Name.Name, "_test") {
			e.Symbol = externalPrefix + e.Symbol
		}
	}
	t.add(e, i)
}

const (
	// capMetric is that of max-ignores, which is about a whole project.
	capMetric      = "directives"
	importPrefix   = "import:"
	externalPrefix = "test:"
)

// addOrphanFile enters the names that an orphan file hides, since moving them in
// or out of a file of their own must change nothing.
func (t *Tally) addOrphanFile(i int, e Entry, file *source.File) {
	var names []source.Declared
	for _, d := range source.Declarations(file.Syntax()) {
		if d.Symbol == d.Name.Name && d.Name.IsExported() {
			names = append(names, d)
		}
	}

	if names == nil {
		e.Note = Note(file.Name())
		t.add(e, i)
	}
	for _, d := range names {
		t.add(Entry{Key: KeyAt(file, d.Name.Pos(), d.Symbol, e.Rule, "name")}, i)
	}
}

func importAt(file *source.File, p finding.Place) string {
	for _, spec := range file.Syntax().Imports {
		if file.At(spec.Pos()).Line == p.Line {
			return importSymbol(spec)
		}
	}
	return ""
}

func importSymbol(spec *ast.ImportSpec) string {
	return importPrefix + strings.Trim(spec.Path.Value, "\"`")
}

func lineAt(file *source.File, line int) string {
	text, _, _ := bytes.Cut(file.Text()[file.Pos(line, 1)-file.Syntax().FileStart:], []byte("\n"))
	return string(bytes.TrimSpace(text))
}

var position = regexp.MustCompile(`\S*\.go:\d+(:\d+)?|\bline \d+`)

// Note shortens a message to one line that stays the same when code moves.
func Note(message string) string {
	words := strings.Fields(position.ReplaceAllString(strings.ToValidUTF8(message, "?"), "..."))
	return strings.TrimSpace(fmt.Sprintf("%.80s", strings.Join(words, " ")))
}
