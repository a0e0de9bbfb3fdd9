// Package perfsprint adapts github.com/catenacyber/perfsprint.
package perfsprint

import (
	"github.com/catenacyber/perfsprint/analyzer"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "perfsprint", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds calls of fmt, and concatenation in loops, that have a faster form.",
		URL:     "https://github.com/catenacyber/perfsprint",
		Maker:   rule.With(defaults, build),
		Checks:  checks,
	})
}

type settings struct {
	IntegerFormat bool `yaml:"integer-format"`
	IntConversion bool `yaml:"int-conversion"`
	ErrorFormat   bool `yaml:"error-format"`
	ErrError      bool `yaml:"err-error"`
	Errorf        bool `yaml:"errorf"`
	StringFormat  bool `yaml:"string-format"`
	Sprintf1      bool `yaml:"sprintf1"`
	Strconcat     bool `yaml:"strconcat"`
	BoolFormat    bool `yaml:"bool-format"`
	HexFormat     bool `yaml:"hex-format"`
	ConcatLoop    bool `yaml:"concat-loop"`
	LoopOtherOps  bool `yaml:"loop-other-ops"`
}

func defaults() settings {
	return settings{
		IntegerFormat: true, IntConversion: true, ErrorFormat: true, Errorf: true,
		StringFormat: true, Sprintf1: true, Strconcat: true, BoolFormat: true,
		HexFormat: true, ConcatLoop: true,
	}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	flags := adapt.FlagsOf(s)
	flags["fiximports"] = false // An import that a fix leaves unused or missing is no finding yet.
	return adapt.Configure(analyzer.New(), flags)
}

func checks() []string {
	return []string{"bool-format", "concat-loop", "error-format", "hex-format", "integer-format", "string-format"}
}
