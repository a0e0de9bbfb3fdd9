package directive

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A nolint is a //nolint comment.
//
// It is read in two ways. For golangci-lint's linters it means exactly what it means
// there. For our own rules, and for vet and staticcheck while no config of
// golangci-lint's decides for them, it is read more leniently: a name may be followed
// by words, and each comment of a group reaches the code below.
type nolint struct {
	// linters are the items of its list, and firstWords the first word of each.
	linters, firstWords []string
	// Its group has the lines from and groupEnd. The syntax below ends on line to.
	from, groupEnd, to int
	// first is true of the first //nolint of a group.
	first bool
}

var nolintComment = regexp.MustCompile(`^[/ ]+nolint(?:(:.*)| |$)`)

const (
	// allLinters stands in a list for every linter but nolintlint.
	allLinters = "all"
	nolintlint = "nolintlint"
)

// formerNames are those that linters also had in version 1 of golangci-lint.
var formerNames = map[string]string{"err113": "goerr113", "gosec": "gas", "loggercheck": "logrlint", "mnd": "gomnd"}

// parseNolint gives nil for any other comment.
func parseNolint(comment string) *nolint {
	m := nolintComment.FindStringSubmatch(comment)
	if m == nil {
		return nil
	}
	if m[1] == "" {
		return &nolint{linters: []string{allLinters}, firstWords: []string{allLinters}}
	}

	n := &nolint{}
	list, _, _ := strings.Cut(strings.TrimPrefix(m[1], ":"), "//")
	if strings.HasPrefix(list, allLinters) {
		n.linters = []string{allLinters}
	}
	for item := range strings.SplitSeq(strings.ToLower(list), ",") {
		name, _ := word(strings.TrimSpace(item))
		n.linters, n.firstWords = append(n.linters, strings.TrimSpace(item)), append(n.firstWords, name)
	}
	return n
}

// A reach has, for each position at which syntax begins, where the longest ends.
type reach map[token.Pos]token.Pos

func newReach(f *source.File) reach {
	ends := reach{}
	for node := range ast.Preorder(f.Syntax()) {
		ends[node.Pos()] = max(ends[node.Pos()], node.End())
	}
	return ends
}

// place has the comment cover the lines of its group, and all of any syntax that
// begins on the next line in the group's column.
func (n *nolint) place(f *source.File, ends reach, group *ast.CommentGroup) {
	at := f.Span(group)
	n.from, n.groupEnd, n.to = at.Line, at.EndLine, at.EndLine
	next := f.Pos(at.EndLine+1, at.Column)
	if end, ok := ends[next]; ok && f.At(next).Line == at.EndLine+1 {
		n.to = f.At(end).Line
	}
}

// covers reports whether golangci-lint takes the comment to be about a line.
func (n *nolint) covers(line int) bool {
	return n.from <= line && (line <= n.groupEnd || n.first && line <= n.to)
}

// suppresses reports whether golangci-lint would hide a linter's finding on a line.
func (n *nolint) suppresses(linter string, line int) bool {
	named := slices.Contains(n.linters, linter) || linter != nolintlint && slices.Contains(n.linters, allLinters)
	return named && n.covers(line)
}

// namesOf gives the names under which a comment suppresses a finding of the rule
// with that metric.
func namesOf(r rule.Rule, metric string) []string {
	var names []string
	if r.Linter != "" {
		names = []string{r.Linter}
	}
	for _, alias := range r.Nolint {
		if alias.Metric == "" || alias.Metric == metric {
			names = append(names, alias.Name)
		}
	}
	return names
}

func (n *nolint) namesAny(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return slices.Contains(n.firstWords, name) || slices.Contains(n.firstWords, allLinters)
	})
}

// nolintSuppresses is Suppresses for a //nolint comment. If exact, a config of
// golangci-lint 2 decides for the file.
func (d *Directive) nolintSuppresses(f finding.Finding, exact bool) bool {
	n := d.nolint
	r, _ := rule.Lookup(f.Rule)
	switch {
	case exact && r.Linter != "":
		return n.suppresses(r.Linter, f.Line)
	case r.Group == rule.Linters || r.Group == rule.Formatters:
		former, had := formerNames[r.Linter]
		return n.suppresses(r.Linter, f.Line) || had && n.suppresses(former, f.Line)
	}

	// A copy may begin further into a function for us than it did for dupl.
	inReach := n.from <= f.Line && f.Line <= n.to || f.Rule == "dupdetect" && d.Covers(f.Place)
	return inReach && n.namesAny(namesOf(r, f.Metric))
}

// Concerns reports whether a //nolint comment names a rule, or stands for it.
func (d *Directive) Concerns(r rule.Rule) bool {
	names := namesOf(r, "")
	for _, alias := range r.Nolint {
		names = append(names, alias.Name)
	}
	return d.nolint.namesAny(names)
}

// useNolint credits one of the //nolint comments that suppress a finding, as
// golangci-lint does: the first whose group is on the line, or else the outermost.
func (l *Ledger) useNolint(comments []*Directive, f finding.Finding) {
	i := slices.IndexFunc(comments, func(d *Directive) bool { return f.Line <= d.nolint.groupEnd })
	r, _ := rule.Lookup(f.Rule)
	for _, name := range append(namesOf(r, f.Metric), "") {
		l.needed[use{comments[max(i, 0)], name}] = true
	}
}

// NolintNeeded reports whether a //nolint comment that covers a place has suppressed
// a finding of a linter, or of any if linter is "".
func (l *Ledger) NolintNeeded(at finding.Place, linter string) bool {
	return slices.ContainsFunc(l.byPath[at.File], func(d *Directive) bool {
		return l.needed[use{d, linter}] && d.nolint.covers(at.Line)
	})
}

var unusedNolint = regexp.MustCompile("` is unused(?: for linter \"([\\w-]+)\")?$")

// UnusedNolint reports whether a finding is nolintlint's for a comment that may be
// unused, and for which linter. That is "" for a comment that names none.
func UnusedNolint(f finding.Finding) (linter string, ok bool) {
	if f.Rule != nolintlint {
		return "", false
	}
	m := unusedNolint.FindStringSubmatch(f.Message)
	if m == nil {
		return "", false
	}
	return m[1], true
}
