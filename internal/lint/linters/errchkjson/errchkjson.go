// Package errchkjson adapts github.com/breml/errchkjson.
package errchkjson

import (
	"github.com/breml/errchkjson"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "errchkjson", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds values that JSON cannot encode, and encoding errors that go unchecked.",
		URL:     "https://github.com/breml/errchkjson",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	CheckErrorFreeEncoding bool `yaml:"check-error-free-encoding"`
	ReportNoExported       bool `yaml:"report-no-exported"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	return adapt.Configure(errchkjson.NewAnalyzer(), adapt.Flags{"omit-safe": !s.CheckErrorFreeEncoding, "report-no-exported": s.ReportNoExported})
}
