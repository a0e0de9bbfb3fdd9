// Package goconst adapts github.com/jgautheron/goconst.
package goconst

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jgautheron/goconst"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/lint/linters/physical"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "goconst", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds strings that are repeated and could be a constant.",
		URL:     "https://github.com/jgautheron/goconst",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	MinLen               int      `yaml:"min-len"`
	MinOccurrences       int      `yaml:"min-occurrences"`
	MatchConstant        bool     `yaml:"match-constant"`
	Numbers              bool     `yaml:"numbers"`
	Min                  int      `yaml:"min"`
	Max                  int      `yaml:"max"`
	IgnoreCalls          bool     `yaml:"ignore-calls"`
	ExcludeTypes         []string `yaml:"exclude-types"`
	IgnoreStringValues   []string `yaml:"ignore-string-values"`
	FindDuplicates       bool     `yaml:"find-duplicates"`
	EvalConstExpressions bool     `yaml:"eval-const-expressions"`
	IgnoreTests          bool     `yaml:"ignore-tests"`
	IgnoreFunctions      []string `yaml:"ignore-functions"`
	IgnoreMapKeys        bool     `yaml:"ignore-map-keys"`
	// IgnoreStrings is the older form of IgnoreStringValues.
	IgnoreStrings string `yaml:"ignore-strings"`
}

func defaults() settings {
	return settings{MinLen: 3, MinOccurrences: 3, MatchConstant: true, Min: 3, Max: 3, IgnoreCalls: true}
}

func build(s settings, env rule.Env) ([]*analysis.Analyzer, error) {
	config, err := s.config()
	if err != nil {
		return nil, err
	}

	return adapt.One(adapt.New("goconst", func(pass *analysis.Pass) error {
		// The library would keep every string that it has seen.
		defer goconst.StringInternPool.Clear()

		view := physical.Of(pass)
		issues, err := goconst.Run(pass.Files, view.Fset, pass.TypesInfo, config)
		if err != nil {
			return err
		}
		for _, issue := range issues {
			issue.DuplicatePos.Filename = view.Name(issue.DuplicatePos.Filename, env.Base)
			if err := view.Report(issue.Pos, message(issue)); err != nil {
				return err
			}
		}
		return nil
	}))
}

func (s settings) config() (*goconst.Config, error) {
	excluded, err := s.excludedTypes()
	if err != nil {
		return nil, err
	}

	ignored := slices.Clone(s.IgnoreStringValues)
	if s.IgnoreStrings != "" {
		ignored = append(ignored, s.IgnoreStrings)
	}
	for _, pattern := range ignored {
		if _, err := regexp.Compile(pattern); err != nil {
			return nil, fmt.Errorf("ignore-string-values: %w", err)
		}
	}

	return &goconst.Config{
		IgnoreStrings: ignored, IgnoreTests: s.IgnoreTests, IgnoreFunctions: s.IgnoreFunctions, IgnoreMapKeys: s.IgnoreMapKeys,
		MinStringLength: s.MinLen, MinOccurrences: s.MinOccurrences, ExcludeTypes: excluded,
		ParseNumbers: s.Numbers, NumberMin: s.Min, NumberMax: s.Max,
		MatchWithConstants: s.MatchConstant, FindDuplicates: s.FindDuplicates, EvalConstExpressions: s.EvalConstExpressions,
	}, nil
}

// excludedTypes gives the places in which a string does not count.
func (s settings) excludedTypes() (map[goconst.Type]bool, error) {
	byName := map[string]goconst.Type{
		"assignment": goconst.Assignment, "binary": goconst.Binary, "case": goconst.Case,
		"return": goconst.Return, "call": goconst.Call, "compositelit": goconst.CompositeLit,
	}

	excluded := map[goconst.Type]bool{goconst.Call: len(s.ExcludeTypes) == 0}
	for _, name := range s.ExcludeTypes {
		place, ok := byName[strings.ToLower(name)]
		if !ok {
			return nil, fmt.Errorf("exclude-types: there is no type %q", name)
		}
		excluded[place] = true
	}
	if !s.IgnoreCalls {
		delete(excluded, goconst.Call)
	}
	return excluded, nil
}

func message(issue goconst.Issue) string {
	if issue.DuplicateConst != "" {
		return fmt.Sprintf("This constant is a duplicate of %s at %s", code(issue.DuplicateConst), issue.DuplicatePos)
	}
	advice := "make it a constant"
	if issue.MatchingConst != "" {
		advice = fmt.Sprintf("but such constant %s already exists", code(issue.MatchingConst))
	}
	return fmt.Sprintf("string %s has %d occurrences, %s", code(issue.Str), issue.OccurrencesCount, advice)
}

func code(text string) string {
	if strings.Contains(text, "`") {
		return text
	}
	return fmt.Sprintf("%#q", text)
}
