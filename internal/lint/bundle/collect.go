package bundle

import (
	"fmt"
	"go/ast"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/unused"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint/syntaxrule"
	"github.com/qualitygate/qualitygate/internal/rule"
)

// collect turns what the rules reported into an outcome.
func collect(pass *analysis.Pass, rules []rule.Rule, guarded guards) Outcome {
	outcome := Outcome{}
	if len(rules) == 0 {
		return outcome
	}
	files := newPlacer(pass)
	for _, r := range rules {
		c := pass.ResultOf[guarded[r.Analyzer]].(*capture)
		for _, d := range c.diagnostics {
			outcome = append(outcome, files.diagnostic(r.Name, d))
		}
		// U1000 reports nothing itself. The unit has the package's tests in it,
		// so what is unused here is unused in every variant.
		result, _ := c.result.(unused.Result)
		for _, obj := range result.Unused {
			outcome = append(outcome, Diagnostic{Finding: finding.Finding{
				Rule: r.Name, Place: files.choose(obj.Position, obj.DisplayPosition), Message: fmt.Sprintf("%s %s is unused", obj.Kind, obj.Name),
			}})
		}
	}
	outcome = applyLintDirectives(pass, files, rules, outcome)
	// What has no place in the package's own files is about cgo's glue.
	return slices.DeleteFunc(outcome, func(d Diagnostic) bool { return d.File == "" })
}

// A placer finds positions in the package's own files on disk.
type placer struct {
	fset *token.FileSet
	// origins maps each path that the analyzers read to the file's name. That
	// differs from the path's own only for cgo's output.
	origins map[string]string
}

func newPlacer(pass *analysis.Pass) placer {
	p := placer{pass.Fset, map[string]string{}}
	for _, path := range slices.Concat(pass.OtherFiles, pass.IgnoredFiles) {
		p.origins[path] = filepath.Base(path)
	}
	for _, f := range pass.Files {
		p.add(f)
	}
	return p
}

func (p placer) add(f *ast.File) {
	path := p.fset.File(f.FileStart).Name()
	name := filepath.Base(path)
	if origin, ok := syntaxrule.CgoOrigin(p.fset, f); ok {
		name = filepath.Base(origin)
		p.origins[origin] = name // the cgocall analyzer parses it again
	}
	if strings.HasSuffix(name, ".go") && !strings.HasPrefix(name, "_") {
		p.origins[path] = name
	}
}

func (p placer) place(pos token.Pos) finding.Place {
	return p.choose(p.fset.PositionFor(pos, false), p.fset.Position(pos))
}

// choose follows //line directives in cgo's output, and nowhere else.
func (p placer) choose(onDisk, claimed token.Position) finding.Place {
	name := p.origins[onDisk.Filename]
	if name == "" {
		return finding.Place{}
	}
	if name != filepath.Base(onDisk.Filename) {
		onDisk = claimed
	}
	return finding.Place{File: name, Line: onDisk.Line, Column: onDisk.Column}
}

// elsewhere matches structtag's mention of a field that is in another package,
// whose position only some drivers know.
var elsewhere = regexp.MustCompile(` also at (-|\.|.*[/\\].*)$`)

func (p placer) diagnostic(name string, d analysis.Diagnostic) Diagnostic {
	out := Diagnostic{Finding: finding.Finding{Rule: name, Place: p.place(d.Pos), Message: d.Message}}
	if name == "structtag" {
		out.Message = elsewhere.ReplaceAllString(d.Message, " also in an embedded struct")
	}
	if end := p.place(d.End); end.File == out.File && end.Line > out.Line {
		out.EndLine = end.Line
	}
	for _, r := range d.Related {
		if place := p.place(r.Pos); place.File != "" {
			out.Related = append(out.Related, finding.Related{Place: place, Message: r.Message})
		}
	}
	if len(d.SuggestedFixes) > 0 {
		out.Remedy, out.Fix = d.SuggestedFixes[0].Message, p.edits(d.SuggestedFixes[0])
	}
	return out
}

// edits gives none if one of them lies outside of the files on disk.
func (p placer) edits(fix analysis.SuggestedFix) []finding.Edit {
	var edits []finding.Edit
	for _, e := range fix.TextEdits {
		start, length := p.fset.PositionFor(e.Pos, false), int(max(e.End-e.Pos, 0))
		name := p.origins[start.Filename]
		if name != filepath.Base(start.Filename) {
			return nil
		}
		edits = append(edits, finding.Edit{File: name, Start: start.Offset, End: start.Offset + length, Text: string(e.NewText)})
	}
	return edits
}

// In gives the finding with its files in dir.
func (d Diagnostic) In(dir string) finding.Finding {
	f := d.Finding
	f.File, f.Related, f.Edits = filepath.Join(dir, f.File), slices.Clone(f.Related), slices.Clone(d.Fix)
	for i := range f.Related {
		f.Related[i].File = filepath.Join(dir, f.Related[i].File)
	}
	for i := range f.Edits {
		f.Edits[i].File = filepath.Join(dir, f.Edits[i].File)
	}
	return f
}
