package verdict

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A Gap is one cause of missed coverage, such as a function that was never called.
type Gap struct {
	// Items index the file's items: the cause, and then all that it explains.
	Items []int
	// overBudget marks an error return that fails because there are too many.
	overBudget bool
}

// findGaps puts each item that is not covered with its cause.
func (f *File) findGaps() {
	gaps := make([]*Gap, len(f.Items))
	for i, status := range f.Status {
		if !status.Open() {
			continue
		}

		if cause := f.cause(i); cause != item.None {
			gaps[i] = gaps[cause]
		} else {
			gaps[i] = &Gap{}
			f.Gaps = append(f.Gaps, gaps[i])
		}
		gaps[i].Items = append(gaps[i].Items, i)
	}
}

// cause gives an earlier item whose being missed explains why item i is, if any.
func (f *File) cause(i int) int {
	it := f.Items[i]
	missed := func(j int) bool { return j != item.None && f.Status[j] == Missed }
	switch {
	case missed(it.Parent):
		return it.Parent
	case missed(it.Previous):
		return it.Previous
	case len(it.Via) > 0 && !slices.ContainsFunc(it.Via, func(j int) bool { return !missed(j) }):
		return it.Via[0]
	case it.Kind == item.False && missed(i) && missed(i-1):
		return i - 1
	}
	return item.None
}

// loweredBy gives the metrics that a gap lowers, that of its cause first.
func (f *File) loweredBy(g *Gap) []Metric {
	var metrics []Metric
	for _, i := range g.Items {
		if f.accepted[i] {
			continue
		}
		metrics = append(metrics, f.Metric(i))
		if f.Items[i].Kind == item.Statement && f.Lines[f.Place(i).Line].Open() {
			metrics = append(metrics, Lines)
		}
	}
	return metrics
}

// lowers reports whether one of the file's gaps lowers a metric.
func (f *File) lowers(m Metric) bool {
	return slices.ContainsFunc(f.Gaps, func(g *Gap) bool { return slices.Contains(f.loweredBy(g), m) })
}

// finding reports a gap under the first metric that fails and that it lowers.
func (f *File) finding(g *Gap) (finding.Finding, bool) {
	if g.overBudget {
		found := f.Describe(g)
		found.Remedy = "test this error return, or another, or raise coverage.error-returns"
		return found, true
	}

	metrics := f.loweredBy(g)
	first := slices.IndexFunc(metrics, func(m Metric) bool { return f.failing[m] })
	if first < 0 {
		return finding.Finding{}, false
	}
	found := f.Describe(g)
	found.Metric = metrics[first].String()
	return found, true
}

// Describe words a gap as a finding, under the metric of its cause.
func (f *File) Describe(g *Gap) finding.Finding {
	cause := g.Items[0]
	found := finding.Finding{Rule: "coverage", Place: f.Place(cause), Package: f.Package.ImportPath,
		Symbol: f.Symbol(cause), Metric: f.Metric(cause).String()}
	found.Message, found.Remedy = f.Explain(cause)

	statements := slices.DeleteFunc(slices.Clone(g.Items), func(i int) bool { return f.Items[i].Kind != item.Statement })
	if len(statements) == 0 {
		return found
	}

	stretch := f.Place(statements[0])
	for _, i := range statements {
		stretch.EndLine = max(stretch.EndLine, f.Span(f.Items[i].Node).EndLine)
	}

	neverRan := spelling.Count(len(statements), "statement") + " never ran"
	switch f.Items[cause].Kind {
	case item.Statement:
		found.Message, found.Place = neverRan, stretch
	case item.Function:
		found.Place = f.Span(f.Items[cause].Node)
	default:
		found.Related = []finding.Related{{Place: stretch, Message: "so " + neverRan}}
	}
	return found
}

// Explain says what has not happened to item i, and what to do about it.
func (f *File) Explain(i int) (message, remedy string) {
	it := f.Items[i]
	end, event := it.Node.End(), "true"
	switch it.Kind {
	case item.Statement:
		return "the statement never ran", "add a test that reaches it"
	case item.Function:
		if _, ok := it.Node.(*ast.FuncDecl); ok {
			return f.Symbol(i) + " was never called", "add a test that calls it"
		}
		return "a function literal was never called", "add a test in which it is called"
	case item.True:
		if f.Status[i] == Missed && f.Status[i+1] == Missed {
			return f.quote(it.Node, end) + " was never evaluated", "add tests in which it is true, and false"
		}
	case item.False:
		event = "false"
	case item.Clause:
		arm, _ := item.ArmOf(it.Node)
		end, event = arm.Colon, "taken"
	default: // no match
		end, event = item.Body(it.Node).Lbrace, "without a matching case"
		if f.Status[i] == Missed {
			return f.quote(it.Node, end) + " always matched a case", "add a test in which none matches"
		}
	}

	subject := f.quote(it.Node, end)
	if f.Status[i] == Unknown {
		return fmt.Sprintf("%s is not known to have been %s", subject, event), "a plain profile cannot show it: `qualitygate coverage` measures it"
	}
	return fmt.Sprintf("%s was never %s", subject, event), "add a test in which it is"
}

// quote gives the source of n up to end on one line, with an ellipsis for the
// middle of a long one.
func (f *File) quote(n ast.Node, end token.Pos) string {
	const half = 40
	start := f.Syntax().FileStart
	text := []rune(strings.Join(strings.Fields(string(f.Text()[n.Pos()-start:end-start])), " "))
	if len(text) > 2*half {
		return string(text[:half]) + "…" + string(text[len(text)-half:])
	}
	return string(text)
}
