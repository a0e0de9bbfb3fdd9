package render

import (
	"bytes"
	"cmp"
	"fmt"
	"go/token"
	"html"
	"html/template"
	"maps"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A listing is a file's source, marked up for the page.
type listing struct {
	Path  string
	Lines template.HTML
}

// A look is how one byte of the source is shown.
type look struct {
	// syntax is the class of its token, and mark that of its coverage.
	syntax, mark string
	title        string
}

var statusClass = map[verdict.Status]string{
	verdict.Unbuilt: "unbuilt", verdict.Ignored: "ignored", verdict.Budgeted: "ignored",
	verdict.Missed: "missed", verdict.Unknown: "unknown", verdict.Covered: "covered",
}

// A testIndex numbers the tests, and the sets of them that reach a line, since many
// lines have the same.
type testIndex struct {
	// Names and Sets are for the script. A set has indexes into Names.
	Names []record.Test `json:"names"`
	Sets  [][]int       `json:"sets"`

	names map[record.Test]int
	sets  map[string]int
}

func (x *testIndex) setOf(tests []record.Test) int {
	var set []int
	for _, test := range tests {
		if _, known := x.names[test]; !known {
			x.names[test], x.Names = len(x.Names), append(x.Names, test)
		}
		set = append(set, x.names[test])
	}

	key := fmt.Sprint(set)
	if _, known := x.sets[key]; !known {
		x.sets[key], x.Sets = len(x.Sets), append(x.Sets, set)
	}
	return x.sets[key]
}

// addButtons gives each line that tests reach a button that lists them.
func (x *testIndex) addButtons(notes map[int][]string, f *verdict.File, data record.File) {
	items := map[int][]int{}
	for i := range f.Items {
		items[f.Place(i).Line] = append(items[f.Place(i).Line], i)
	}
	for _, line := range slices.Sorted(maps.Keys(items)) {
		if tests := data.TestsOf(items[line]...); tests != nil {
			notes[line] = append(notes[line], fmt.Sprintf(`<button class="tests" data-tests="%d">%s</button>`, x.setOf(tests), spelling.Count(len(tests), "test")))
		}
	}
}

// addSurvivors notes each mutant on its line, with the tests that reached it as a title.
func addSurvivors(notes map[int][]string, survivors []finding.Finding) {
	for _, f := range survivors {
		var details []string
		for _, related := range f.Related {
			details = append(details, related.Message)
		}
		notes[f.Line] = append(notes[f.Line], fmt.Sprintf(`<span class="gap survived" title="%s">%s</span>`,
			html.EscapeString(strings.Join(details, "\n")), html.EscapeString(f.Message)))
	}
}

// markUp gives a row for each line, and in it a note for each gap that begins there,
// after the notes that the line has already.
func markUp(f *verdict.File, notes map[int][]string) template.HTML {
	looks := make([]look, len(f.Text()))
	for i, class := range report.Highlight(f.Text()) {
		looks[i].syntax = string(class)
	}
	classes := mark(f, looks)
	for _, g := range f.Gaps {
		found := f.Describe(g)
		notes[found.Line] = append(notes[found.Line], fmt.Sprintf(`<span class="gap %s">%s</span>`, gapClass(f, g.Items[0]), html.EscapeString(sentence(found))))
	}
	var out strings.Builder
	number := 0
	for line := range bytes.Lines(f.Text()) {
		number++
		fmt.Fprintf(&out, `<div class="line %s" data-line="%d">`, cmp.Or(classes[number], statusClass[f.Lines[number]]), number)
		writeSpans(&out, bytes.TrimRight(line, "\r\n"), looks)
		out.WriteString(strings.Join(notes[number], "") + "</div>")
		looks = looks[len(line):]
	}
	return template.HTML(strings.ToValidUTF8(out.String(), "\uFFFD"))
}

func writeSpans(out *strings.Builder, line []byte, looks []look) {
	for from, to := 0, 0; from < len(line); from = to {
		for to < len(line) && looks[to] == looks[from] {
			to++
		}
		text := html.EscapeString(string(line[from:to]))
		l := looks[from]
		if l.syntax != "" {
			text = fmt.Sprintf(`<i class="%s">%s</i>`, l.syntax, text)
		}
		// Indentation inside a long statement stays clear.
		if l.mark != "" && (from > 0 || len(bytes.TrimSpace(line[:to])) > 0) {
			text = fmt.Sprintf(`<mark class="%s" title="%s">%s</mark>`, l.mark, html.EscapeString(l.title), text)
		}
		out.WriteString(text)
	}
}

// mark paints each item that is not covered over those around it. It gives the
// class of each line that has run and has such an item.
func mark(f *verdict.File, looks []look) map[int]string {
	classes := map[int]string{}
	start := f.Syntax().FileStart
	for i, it := range f.Items {
		status := f.Status[i]
		hidden := it.Kind.Outcome() && it.Parent != item.None && f.Status[it.Parent] == status
		if status == verdict.Absent || status == verdict.Covered || hidden {
			continue
		}
		class, title := statusClass[status], statusClass[status]
		if status.Open() {
			class = gapClass(f, i)
			title, _ = f.Explain(i)
		}
		// Both outcomes of a leaf have one text, and the first has the fuller title.
		if it.Kind != item.False || !f.Status[i-1].Open() {
			for at, end := it.Node.Pos()-start, headEnd(it)-start; at < end; at++ {
				looks[at].mark, looks[at].title = class, title
			}
		}
		if line := f.Place(i).Line; status.Open() && f.Lines[line] == verdict.Covered {
			classes[line] = "partial"
		}
	}
	return classes
}

// headEnd gives the end of the text that stands for an item.
func headEnd(it item.Item) token.Pos {
	if arm, ok := item.ArmOf(it.Node); ok {
		return arm.Colon
	}
	return item.Head(it.Node)
}

// gapClass sets a missed outcome apart from code that never ran.
func gapClass(f *verdict.File, i int) string {
	if f.Items[i].Kind.Outcome() && f.Status[i] == verdict.Missed {
		return "partial"
	}
	return statusClass[f.Status[i]]
}
