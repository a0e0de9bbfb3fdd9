package bundle

import (
	"fmt"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/unused"

	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A collector turns what the analyzers of one rule reported into diagnostics.
type collector struct {
	rule      *rule.Rule
	analyzers []*analysis.Analyzer
}

func (c collector) collect(pass *analysis.Pass, outputs []driver.Output) any {
	var found []Diagnostic
	for i, out := range outputs {
		// U1000 reports nothing itself. The unit has the package's tests in it, so
		// what is unused here is unused in every variant.
		result, _ := out.Result.(unused.Result)
		if len(out.Diagnostics)+len(result.Unused) == 0 {
			continue
		}

		if !c.rule.Repeats {
			out.Diagnostics = distinct(out.Diagnostics)
		}
		files := newPlacer(pass)
		for _, d := range out.Diagnostics {
			found = append(found, c.diagnostic(files, c.analyzers[i], d))
		}
		for _, obj := range result.Unused {
			found = append(found, Diagnostic{Finding: finding.Finding{
				Rule: c.rule.Name, Place: files.choose(obj.Position, obj.DisplayPosition), Message: fmt.Sprintf("%s %s is unused", obj.Kind, obj.Name),
			}})
		}
	}

	// What has no place in the package's own files is about cgo's glue.
	if found = slices.DeleteFunc(found, func(d Diagnostic) bool { return d.File == "" }); len(found) == 0 {
		return nil
	}
	return found
}

// distinct drops a diagnostic that says the same at the same place as an earlier
// one, as the stock drivers do.
func distinct(all []analysis.Diagnostic) []analysis.Diagnostic {
	type key struct {
		pos     token.Pos
		message string
	}
	seen := map[key]bool{}
	return slices.DeleteFunc(slices.Clone(all), func(d analysis.Diagnostic) bool {
		again := seen[key{d.Pos, d.Message}]
		seen[key{d.Pos, d.Message}] = true
		return again
	})
}

// elsewhere matches structtag's mention of a field that is in another package,
// whose position only some drivers know.
var elsewhere = regexp.MustCompile(` also at (-|\.|.*[/\\].*)$`)

func (c collector) diagnostic(files placer, a *analysis.Analyzer, d analysis.Diagnostic) Diagnostic {
	out := Diagnostic{Finding: finding.Finding{Rule: c.rule.Name, Place: files.place(d.Pos), Message: d.Message}}
	switch {
	case c.rule.Name == "structtag":
		out.Message = elsewhere.ReplaceAllString(d.Message, " also in an embedded struct")
	case c.rule.Group == rule.Linters && a.Name != c.rule.Name:
		out.Message = a.Name + ": " + d.Message
	}
	if out.File == "" && c.rule.Group == rule.Linters {
		out.Place = files.fallback(d.Pos)
	}

	if end := files.place(d.End); end.File == out.File && d.End >= d.Pos {
		out.End = end
	}
	if out.End.Line > out.Line {
		out.EndLine = out.End.Line
	}
	for _, r := range d.Related {
		if place := files.place(r.Pos); place.File != "" {
			out.Related = append(out.Related, finding.Related{Place: place, Message: r.Message})
		}
	}
	for _, fix := range d.SuggestedFixes {
		out.Fixes = append(out.Fixes, finding.Fix{Message: fix.Message, Edits: files.edits(fix)})
	}
	if len(out.Fixes) > 0 {
		out.Remedy = out.Fixes[0].Message
	}
	return out
}

// A placer finds positions in the package's own files on disk.
type placer struct {
	pass *analysis.Pass
	// names maps each path that the analyzers may use to the file's name, relative
	// to the package. That is "" for cgo's glue.
	names map[string]string
	// rewritten has the paths of cgo's output.
	rewritten map[string]bool
	// clause is the first package clause.
	clause token.Pos
}

func newPlacer(pass *analysis.Pass) placer {
	p := placer{pass: pass, names: map[string]string{}, rewritten: map[string]bool{}}
	for _, path := range slices.Concat(pass.OtherFiles, pass.IgnoredFiles) {
		p.names[path] = filepath.Base(path)
	}

	var dir string
	for _, f := range slices.Backward(pass.Files) {
		path := pass.Fset.File(f.FileStart).Name()
		origin, own := source.Origin(pass.Fset, f)
		if !own {
			p.names[path] = ""
			continue
		}
		// An analyzer may parse the original again, as cgocall does.
		p.names[path], p.names[origin], p.rewritten[path] = filepath.Base(origin), filepath.Base(origin), path != origin
		dir, p.clause = filepath.Dir(origin), f.Package
	}

	if goMod := pass.Module.GoMod; goMod != "" {
		p.names[goMod], p.names["go.mod"] = source.Rel(dir, goMod), source.Rel(dir, goMod)
	}
	return p
}

func (p placer) place(pos token.Pos) finding.Place {
	return p.choose(p.pass.Fset.PositionFor(pos, false), p.pass.Fset.Position(pos))
}

// fallback places a diagnostic that has no position, or one in another package,
// at the package clause. To drop it would pass the package.
func (p placer) fallback(pos token.Pos) finding.Place {
	if _, glue := p.names[p.pass.Fset.PositionFor(pos, false).Filename]; glue {
		return finding.Place{}
	}
	return p.place(p.clause)
}

// choose follows //line directives in cgo's output, and nowhere else.
func (p placer) choose(onDisk, claimed token.Position) finding.Place {
	name := p.names[onDisk.Filename]
	if name == "" {
		return finding.Place{}
	}
	if p.rewritten[onDisk.Filename] {
		onDisk = claimed
	}
	return finding.Place{File: name, Line: onDisk.Line, Column: onDisk.Column}
}

// edits gives none if one of them lies outside of the files on disk.
func (p placer) edits(fix analysis.SuggestedFix) []finding.Edit {
	var edits []finding.Edit
	for _, e := range fix.TextEdits {
		start, length := p.pass.Fset.PositionFor(e.Pos, false), int(max(e.End-e.Pos, 0))
		name := p.names[start.Filename]
		if name == "" || p.rewritten[start.Filename] {
			return nil
		}
		edits = append(edits, finding.Edit{File: name, Start: start.Offset, End: start.Offset + length, Text: string(e.NewText)})
	}
	return edits
}
