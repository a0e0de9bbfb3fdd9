package initconfig

import (
	"fmt"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"
)

// golangci is the part of golangci-lint's config that has a counterpart in ours,
// under the keys of both its versions.
type golangci struct {
	Version string
	Run     struct {
		Tests       *bool
		SkipDirs    patterns `yaml:"skip-dirs"`
		SkipFiles   patterns `yaml:"skip-files"`
		DefaultDirs *bool    `yaml:"skip-dirs-use-default"`
	}
	Linters struct {
		Enable, Disable words
		Settings        settings
		Exclusions      struct {
			Paths       patterns
			PathsExcept patterns `yaml:"paths-except"`
			Rules       []exclusion
		}
	}
	Settings settings `yaml:"linters-settings"`
	Issues   struct {
		Texts       words       `yaml:"exclude"`
		Dirs        patterns    `yaml:"exclude-dirs"`
		Files       patterns    `yaml:"exclude-files"`
		DefaultDirs *bool       `yaml:"exclude-dirs-use-default"`
		Rules       []exclusion `yaml:"exclude-rules"`
	}
}

type settings struct {
	Gocyclo, Gocognit struct {
		Limit int `yaml:"min-complexity"`
	}
	Cyclop struct {
		Limit int `yaml:"max-complexity"`
	}
	Dupl struct {
		Limit int `yaml:"threshold"`
	}
	Govet                             struct{ Disable words }
	Staticcheck, Gosimple, Stylecheck struct{ Checks words }
}

// An exclusion hides the findings that meet all of its conditions.
type exclusion struct {
	Linters      words
	Path         patterns
	PathExcept   patterns `yaml:"path-except"`
	Text, Source string
}

func (e exclusion) covers(path string) bool {
	return (e.Path == nil || e.Path.match(path)) && !e.PathExcept.match(path)
}

// words is a list, for which golangci-lint also takes one value.
type words []string

func (w *words) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		n = &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{n}}
	}
	return n.Decode((*[]string)(w))
}

func (w words) hasAny(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(w, name) })
}

// patterns are regular expressions for slash-separated paths.
type patterns []*regexp.Regexp

func (p *patterns) UnmarshalYAML(n *yaml.Node) error {
	var exprs words
	err := n.Decode(&exprs)
	for _, expr := range slices.DeleteFunc(exprs, func(expr string) bool { return expr == "" }) {
		re, err := regexp.Compile(expr)
		if err != nil {
			return &yaml.TypeError{Errors: []string{fmt.Sprintf("line %d: %v", n.Line, err)}}
		}
		*p = append(*p, re)
	}
	return err
}

func (p patterns) match(path string) bool {
	return slices.ContainsFunc(p, func(re *regexp.Regexp) bool { return re.MatchString(path) })
}
