// Package hint keeps the findings of the gates that run tests, for an editor to show.
//
// Each is tied to the text of its declaration. It moves with that, and is gone once that is edited.
package hint

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"os"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

// version is part of each file's name, so that no release reads the hints of another format.
const version = "1"

var rules = []string{"coverage", "mutant"}

// A hint is a finding whose lines count from the first of its declaration.
type hint struct {
	Declaration string
	Finding     finding.Finding
	End         finding.Place
}

// stored has the hints of one rule for one module, by the path of their file.
type stored map[string][]hint

// Dir gives the directory in which hints are kept, or "" if there is none.
func Dir() string {
	dir, _ := cachedir.Make("hints") // the gates say what is wrong with the cache
	return dir
}

func pathOf(m *source.Module, rule string) string {
	return filepath.Join(Dir(), fmt.Sprintf("%x.json", cache.NewHash(version, rule, source.Resolved(m.Dir)).Sum()))
}

func read(path string) stored {
	s := stored{}
	text, _ := os.ReadFile(path)
	_ = json.Unmarshal(text, &s) // what is damaged shows nothing until the next run
	return s
}

func keyOf(f *source.File) string { return source.Rel(f.Package.Module.Dir, f.Path) }

func digest(f *source.File, decl ast.Decl) string {
	start := f.Syntax().FileStart
	text := bytes.ReplaceAll(f.Text()[decl.Pos()-start:decl.End()-start], []byte("\r"), nil)
	return fmt.Sprintf("%x", cache.NewHash().Bytes(text).Sum())
}

func (h *hint) move(lines int) {
	h.Finding.Line += lines
	h.End.Line += lines
}

// Keep replaces a rule's hints for some files. It fails nothing.
func Keep(rule string, files []*source.File, findings []finding.Finding) {
	if Dir() == "" {
		return
	}
	byPath := map[string][]finding.Finding{}
	for _, f := range findings {
		byPath[f.File] = append(byPath[f.File], f)
	}

	modules := map[*source.Module]stored{}
	for _, f := range files {
		m := f.Package.Module
		if modules[m] == nil {
			modules[m] = read(pathOf(m, rule))
		}
		modules[m][keyOf(f)] = hintsIn(f, byPath[f.Path])
	}
	for m, s := range modules {
		text, _ := json.Marshal(s) // text and numbers always encode
		_ = os.WriteFile(pathOf(m, rule), text, 0o600)
	}
}

func hintsIn(f *source.File, findings []finding.Finding) (hints []hint) {
	for _, decl := range f.Syntax().Decls {
		span := f.Span(decl)
		for _, found := range findings {
			if found.Line < span.Line || found.Line > span.EndLine {
				continue
			}
			h := hint{digest(f, decl), finding.Finding{Rule: found.Rule, Place: finding.Place{Line: found.Line, Column: found.Column}, Message: found.Message}, found.End}
			h.move(-span.Line)
			hints = append(hints, h)
		}
	}
	return hints
}

// Recall gives the hints that still hold for a package.
func Recall(pkg *source.Package) (findings []finding.Finding) {
	for _, rule := range rules {
		s := read(pathOf(pkg.Module, rule))
		for _, f := range pkg.Files {
			findings = append(findings, place(f, s[keyOf(f)])...)
		}
	}
	return findings
}

func place(f *source.File, hints []hint) (findings []finding.Finding) {
	if hints == nil {
		return nil
	}
	for _, decl := range f.Syntax().Decls {
		now := digest(f, decl)
		for _, h := range slices.DeleteFunc(slices.Clone(hints), func(h hint) bool { return h.Declaration != now }) {
			h.move(f.At(decl.Pos()).Line)
			h.Finding.File, h.Finding.End = f.Path, h.End
			findings = append(findings, h.Finding)
		}
	}
	return findings
}
