package bundle

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/rule"
)

// formatAnalyzer reports each hunk in which a file differs from its formatted text.
func formatAnalyzer(name string, format rule.Formatter) *analysis.Analyzer {
	return &analysis.Analyzer{Name: name, Doc: "check formatting", Run: func(pass *analysis.Pass) (any, error) {
		for _, f := range pass.Files {
			if err := checkFormat(pass, f, format); err != nil {
				return nil, err
			}
		}
		return nil, nil
	}}
}

func checkFormat(pass *analysis.Pass, f *ast.File, format rule.Formatter) error {
	file := pass.Fset.File(f.FileStart)
	text, err := pass.ReadFile(file.Name())
	if err != nil {
		return err
	}
	before := string(text) // the formatter may write over text
	formatted, err := format(file.Name(), text)
	if err != nil {
		return fmt.Errorf("%s: %w", file.Name(), err)
	}
	if bytes.Equal([]byte(before), formatted) {
		return nil
	}

	var found []analysis.Diagnostic
	for _, e := range lineEdits(before, string(formatted)) {
		edit := analysis.TextEdit{Pos: file.Pos(e.Start), End: file.Pos(e.End), NewText: []byte(e.New)}
		if len(found) == 0 || !sameHunk(file, f, found[len(found)-1].End, edit.Pos) {
			found = append(found, analysis.Diagnostic{
				Pos: hunkStart(file, edit), Message: "File is not properly formatted", SuggestedFixes: []analysis.SuggestedFix{{Message: "format the file"}},
			})
		}
		last := &found[len(found)-1]
		last.End, last.SuggestedFixes[0].TextEdits = edit.End, append(last.SuggestedFixes[0].TextEdits, edit)
	}
	for _, d := range found {
		pass.Report(d)
	}
	return nil
}

// hunkStart gives the first line that an edit changes. Lines that are only added
// belong to the line before them, as under golangci-lint.
func hunkStart(file *token.File, edit analysis.TextEdit) token.Pos {
	if edit.Pos < edit.End {
		return edit.Pos
	}
	return file.LineStart(file.PositionFor(max(edit.Pos-1, file.Pos(0)), false).Line)
}

// sameHunk reports whether an edit belongs with the one that ends before it. It
// does if a unified diff would show them together. All edits among the imports
// are one hunk too: a moved import is two edits, of which one alone breaks the file.
func sameHunk(file *token.File, f *ast.File, end, next token.Pos) bool {
	line := func(pos token.Pos) int { return file.PositionFor(pos, false).Line }
	if line(next)-line(end) <= 2*udiff.DefaultContextLines {
		return true
	}
	return len(f.Imports) > 0 && line(next) <= line(f.Imports[len(f.Imports)-1].End())+1
}
