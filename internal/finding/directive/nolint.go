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

// A nolint is a //nolint comment, with the reach that golangci-lint gives it.
type nolint struct {
	linters  []string
	from, to int
}

var nolintComment = regexp.MustCompile(`^[/ ]+nolint(?:(:.*)| |$)`)

// allLinters stands in a list for every linter.
const allLinters = "all"

// lintersOf gives the linters that a //nolint comment names, and nil for any
// other comment.
func lintersOf(comment string) []string {
	m := nolintComment.FindStringSubmatch(comment)
	if m == nil {
		return nil
	}
	if m[1] == "" {
		return []string{allLinters}
	}

	list, _, _ := strings.Cut(strings.TrimPrefix(m[1], ":"), "//")
	var linters []string
	for item := range strings.SplitSeq(strings.ToLower(list), ",") {
		name, _ := word(strings.TrimSpace(item))
		if known(name) {
			linters = append(linters, name)
		}
	}
	return linters
}

// known reports whether a name in a //nolint comment stands for one of our rules.
func known(name string) bool {
	return name == allLinters || slices.ContainsFunc(rule.Rules(), func(r rule.Rule) bool {
		return r.Linter == name && name != "" || slices.ContainsFunc(r.Nolint, func(a rule.Alias) bool { return a.Name == name })
	})
}

func aliases(r rule.Rule) []rule.Alias {
	if r.Linter == "" {
		return r.Nolint
	}
	return append([]rule.Alias{{Name: r.Linter}}, r.Nolint...)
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

// newNolint covers the lines of the comment's group, and all of any syntax that
// begins on the next line in the group's column.
func newNolint(f *source.File, ends reach, group *ast.CommentGroup, linters []string) *nolint {
	at := f.Span(group)
	n := &nolint{linters, at.Line, at.EndLine}
	next := f.Pos(at.EndLine+1, at.Column)
	if end, ok := ends[next]; ok && f.At(next).Line == at.EndLine+1 {
		n.to = f.At(end).Line
	}
	return n
}

func (n *nolint) names(f finding.Finding) bool {
	r, _ := rule.Lookup(f.Rule)
	return slices.ContainsFunc(aliases(r), func(a rule.Alias) bool {
		named := slices.Contains(n.linters, a.Name) || slices.Contains(n.linters, allLinters)
		return named && (a.Metric == "" || a.Metric == f.Metric)
	})
}

func (n *nolint) spans(line int) bool { return n.from <= line && line <= n.to }
