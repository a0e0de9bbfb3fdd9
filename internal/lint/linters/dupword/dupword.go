// Package dupword adapts github.com/Abirdcfly/dupword.
package dupword

import (
	"github.com/Abirdcfly/dupword"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "dupword", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds a word written twice in a row, in comments and strings.",
		URL:     "https://github.com/Abirdcfly/dupword",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	Keywords       []string `yaml:"keywords" flag:"keyword"`
	Ignore         []string `yaml:"ignore"`
	CommentsOnly   bool     `yaml:"comments-only"`
	SkipRawStrings bool     `yaml:"skip-raw-strings"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.Configure(dupword.NewAnalyzer(), adapt.FlagsOf(s))
}
