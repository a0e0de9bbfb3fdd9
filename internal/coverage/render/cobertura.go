package render

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
)

// These follow Cobertura's coverage-04.dtd.
type (
	xmlCoverage struct {
		XMLName xml.Name `xml:"coverage"`
		xmlRates
		LinesCovered    int    `xml:"lines-covered,attr"`
		LinesValid      int    `xml:"lines-valid,attr"`
		BranchesCovered int    `xml:"branches-covered,attr"`
		BranchesValid   int    `xml:"branches-valid,attr"`
		Version         string `xml:"version,attr"`
		// Timestamp stays 0, so that equal coverage gives equal reports.
		Timestamp int          `xml:"timestamp,attr"`
		Source    string       `xml:"sources>source"`
		Packages  []xmlPackage `xml:"packages>package"`
	}
	xmlRates struct {
		Lines      string `xml:"line-rate,attr"`
		Branches   string `xml:"branch-rate,attr"`
		Complexity int    `xml:"complexity,attr"`
	}
	xmlPackage struct {
		Name string `xml:"name,attr"`
		xmlRates
		Classes []xmlClass `xml:"classes>class"`
	}
	xmlClass struct {
		Name     string `xml:"name,attr"`
		Filename string `xml:"filename,attr"`
		xmlRates
		Methods []xmlMethod `xml:"methods>method"`
		Lines   []xmlLine   `xml:"lines>line"`
	}
	xmlMethod struct {
		Name      string `xml:"name,attr"`
		Signature string `xml:"signature,attr"`
		xmlRates
		Lines []xmlLine `xml:"lines>line"`
	}
	xmlLine struct {
		Number     int    `xml:"number,attr"`
		Hits       int    `xml:"hits,attr"`
		Branch     bool   `xml:"branch,attr"`
		Conditions string `xml:"condition-coverage,attr,omitempty"`

		counts verdict.Counts
	}
)

func (r renderer) cobertura(out *bytes.Buffer, _ *report.Report, _ report.Style) error {
	doc := xmlCoverage{Version: "qualitygate", Source: source.Top(r.Root)}
	var total verdict.Counts
	for _, p := range r.packages() {
		pkg := xmlPackage{Name: p.ImportPath}
		var counts verdict.Counts
		for _, f := range p.files {
			class := classOf(f, doc.Source)
			pkg.Classes = append(pkg.Classes, class)
			counts.Add(sum(class.Lines))
		}
		pkg.xmlRates = rates(counts)
		doc.Packages = append(doc.Packages, pkg)
		total.Add(counts)
	}

	doc.xmlRates = rates(total)
	doc.LinesCovered, doc.LinesValid = total[verdict.Lines].Covered, total[verdict.Lines].Total
	doc.BranchesCovered, doc.BranchesValid = total[verdict.Branches].Covered, total[verdict.Branches].Total

	text, err := xml.MarshalIndent(doc, "", "  ")
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s%s\n", xml.Header, text)
	return nil
}

func classOf(f *verdict.File, base string) xmlClass {
	class := xmlClass{Name: strings.TrimSuffix(f.Key, ".go"), Filename: source.Rel(base, f.Path)}
	for _, l := range linesOf(f) {
		x := xmlLine{Number: l.number, Hits: times(l.hit), Branch: l.outcomes != nil}
		branches := verdict.Count{Total: len(l.outcomes)}
		for _, i := range l.outcomes {
			branches.Covered += times(f.Status[i] == verdict.Covered)
		}
		if x.Branch {
			x.Conditions = fmt.Sprintf("%d%% (%d/%d)", branches.Hundredths()/100, branches.Covered, branches.Total)
		}
		x.counts[verdict.Lines], x.counts[verdict.Branches] = verdict.Count{Covered: x.Hits, Total: 1}, branches
		class.Lines = append(class.Lines, x)
	}
	class.xmlRates = rates(sum(class.Lines))

	from := func(number int) int {
		i, _ := slices.BinarySearchFunc(class.Lines, number, func(l xmlLine, number int) int { return l.Number - number })
		return i
	}
	for _, fn := range functionsOf(f) {
		lines := class.Lines[from(fn.line):from(fn.end+1)]
		class.Methods = append(class.Methods, xmlMethod{Name: fn.name, xmlRates: rates(sum(lines)), Lines: lines})
	}
	return class
}

func sum(lines []xmlLine) (counts verdict.Counts) {
	for _, l := range lines {
		counts.Add(l.counts)
	}
	return counts
}

func rates(counts verdict.Counts) xmlRates {
	rate := func(m verdict.Metric) string { return verdict.Decimal(float64(counts[m].Hundredths()) / 100_00) }
	return xmlRates{Lines: rate(verdict.Lines), Branches: rate(verdict.Branches)}
}
