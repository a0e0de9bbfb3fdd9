// Package misspell adapts github.com/golangci/misspell.
package misspell

import (
	"fmt"
	"go/token"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/golangci/misspell"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "misspell", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds English words that are often misspelled.",
		URL:     "https://github.com/golangci/misspell",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	Locale      string      `yaml:"locale"`
	IgnoreRules []string    `yaml:"ignore-rules"`
	ExtraWords  []extraWord `yaml:"extra-words"`
	Mode        string      `yaml:"mode"`
}

type extraWord struct {
	Typo       string `yaml:"typo"`
	Correction string `yaml:"correction"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	if !slices.Contains([]string{"", "default", "restricted"}, s.Mode) {
		return nil, fmt.Errorf("mode: %q is neither default nor restricted", s.Mode)
	}
	additions, err := s.additions()
	if err != nil {
		return nil, err
	}

	// The dictionary is slow to compile, and a run from the cache never needs it.
	replacer := sync.OnceValue(func() func(string) (string, []misspell.Diff) {
		r := &misspell.Replacer{Replacements: slices.Concat(misspell.DictMain, additions)}
		r.RemoveRule(s.IgnoreRules)
		r.Compile()
		if s.Mode == "restricted" {
			return r.ReplaceGo
		}
		return r.Replace
	})

	return adapt.One(adapt.New("misspell", func(pass *analysis.Pass) error {
		for _, syntax := range pass.Files {
			file := pass.Fset.File(syntax.FileStart)
			text, err := pass.ReadFile(file.Name())
			if err != nil {
				return err
			}
			_, typos := replacer()(string(text))
			for _, typo := range typos {
				pass.Report(diagnostic(file, typo))
			}
		}
		return nil
	}))
}

// additions gives the pairs of typo and correction that the settings add to the dictionary.
func (s settings) additions() ([]string, error) {
	locales := map[string][]string{"": nil, "US": misspell.DictAmerican, "UK": misspell.DictBritish, "GB": misspell.DictBritish}
	pairs, ok := locales[strings.ToUpper(s.Locale)]
	if !ok {
		return nil, fmt.Errorf("locale: %q is neither US nor UK", s.Locale)
	}

	pairs = slices.Clip(pairs)
	for _, extra := range s.ExtraWords {
		for _, word := range []string{extra.Typo, extra.Correction} {
			if word == "" || strings.TrimLeftFunc(word, unicode.IsLetter) != "" {
				return nil, fmt.Errorf("extra-words: %q is not a word of letters", word)
			}
			pairs = append(pairs, strings.ToLower(word))
		}
	}
	return pairs, nil
}

func diagnostic(file *token.File, typo misspell.Diff) analysis.Diagnostic {
	pos := file.LineStart(typo.Line) + token.Pos(typo.Column)
	end := pos + token.Pos(len(typo.Original))
	return analysis.Diagnostic{
		Pos: pos, End: end,
		Message: fmt.Sprintf("`%s` is a misspelling of `%s`", typo.Original, typo.Corrected),
		SuggestedFixes: []analysis.SuggestedFix{{
			Message:   "write " + typo.Corrected,
			TextEdits: []analysis.TextEdit{{Pos: pos, End: end, NewText: []byte(typo.Corrected)}},
		}},
	}
}
