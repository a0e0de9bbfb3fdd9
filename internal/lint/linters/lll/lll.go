// Package lll finds long lines.
package lll

import (
	"errors"
	"go/token"
	"strings"
	"unicode/utf8"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "lll", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds long lines.",
		URL:     "https://golangci-lint.run/docs/linters/configuration/#lll",
		Maker:   rule.With(func() settings { return settings{LineLength: 120, TabWidth: 1} }, build),
	})
}

type settings struct {
	LineLength int `yaml:"line-length"`
	TabWidth   int `yaml:"tab-width"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	if s.TabWidth < 0 {
		return nil, errors.New("tab-width: the width must not be negative")
	}
	return adapt.One(adapt.New("lll", s.run))
}

func (s settings) run(pass *analysis.Pass) error {
	for _, file := range pass.Files {
		text, err := pass.ReadFile(pass.Fset.File(file.FileStart).Name())
		if err != nil {
			return err
		}
		s.check(pass, file.FileStart, string(text))
	}
	return nil
}

// check passes over directives and imports, which cannot be wrapped. Like
// golangci-lint, it tells them by how their lines begin.
func (s settings) check(pass *analysis.Pass, pos token.Pos, text string) {
	inImports := false
	for whole := range strings.Lines(text) {
		line := strings.TrimRight(whole, "\r\n")
		length := utf8.RuneCountInString(line) + strings.Count(line, "\t")*(s.TabWidth-1)
		if s.TabWidth == 0 {
			line = strings.TrimLeft(line, "\t")
		}

		switch {
		case inImports:
			inImports = !strings.HasPrefix(line, ")")
		case strings.HasPrefix(line, "import"):
			inImports = strings.HasSuffix(line, "(")
		case length > s.LineLength && !strings.HasPrefix(line, "//go:"):
			pass.Reportf(pos, "The line is %d characters long, which exceeds the maximum of %d characters.", length, s.LineLength)
		}
		pos += token.Pos(len(whole))
	}
}
