package directive

import (
	"go/ast"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/suite/vet"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A nolint is a //nolint comment, with the reach that golangci-lint gives it.
type nolint struct {
	linters  []string
	from, to int
}

// replaced says which findings stand in for those of each linter. gosimple and
// stylecheck are the names that parts of staticcheck had in golangci-lint v1.
var replaced = map[string]func(finding.Finding) bool{
	"gocyclo":     scores("cyclomatic"),
	"cyclop":      scores("cyclomatic"),
	"gocognit":    scores("cognitive"),
	"dupl":        ruleLike(`dupdetect`),
	"staticcheck": ruleLike(`S[AT]?\d+`),
	"gosimple":    ruleLike(`S\d+`),
	"stylecheck":  ruleLike(`ST\d+`),
	"unused":      ruleLike(`U1000|orphan`),
	"govet": func(f finding.Finding) bool {
		return slices.ContainsFunc(vet.Suite, func(a *analysis.Analyzer) bool { return a.Name == f.Rule })
	},
}

func scores(metric string) func(finding.Finding) bool {
	return func(f finding.Finding) bool { return f.Rule == "complexity" && f.Metric == metric }
}

func ruleLike(expr string) func(finding.Finding) bool {
	re := regexp.MustCompile(`^(` + expr + `)$`)
	return func(f finding.Finding) bool { return re.MatchString(f.Rule) }
}

var nolintComment = regexp.MustCompile(`^[/ ]+nolint(?:(:.*)| |$)`)

// replacedLinters gives the linters that a //nolint comment names and that we
// replace: all of them if it names none. It gives nil for any other comment.
func replacedLinters(comment string) []string {
	m := nolintComment.FindStringSubmatch(comment)
	if m == nil {
		return nil
	}
	list, _, _ := strings.Cut(strings.TrimPrefix(m[1], ":"), "//")
	var linters []string
	for item := range strings.SplitSeq(strings.ToLower(list), ",") {
		switch name, _ := word(strings.TrimSpace(item)); {
		case m[1] == "" || name == "all":
			return slices.Collect(maps.Keys(replaced))
		case replaced[name] != nil:
			linters = append(linters, name)
		}
	}
	return linters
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
	return slices.ContainsFunc(n.linters, func(linter string) bool { return replaced[linter](f) })
}

func (n *nolint) spans(line int) bool { return n.from <= line && line <= n.to }
