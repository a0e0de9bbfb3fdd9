// Package bidichk adapts github.com/breml/bidichk.
package bidichk

import (
	"strings"

	"github.com/breml/bidichk/pkg/bidichk"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "bidichk", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Finds Unicode controls that make code read differently from how it runs.",
		URL:     "https://github.com/breml/bidichk",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	LeftToRightEmbedding     bool `yaml:"left-to-right-embedding"`
	RightToLeftEmbedding     bool `yaml:"right-to-left-embedding"`
	PopDirectionalFormatting bool `yaml:"pop-directional-formatting"`
	LeftToRightOverride      bool `yaml:"left-to-right-override"`
	RightToLeftOverride      bool `yaml:"right-to-left-override"`
	LeftToRightIsolate       bool `yaml:"left-to-right-isolate"`
	RightToLeftIsolate       bool `yaml:"right-to-left-isolate"`
	FirstStrongIsolate       bool `yaml:"first-strong-isolate"`
	PopDirectionalIsolate    bool `yaml:"pop-directional-isolate"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	// Each key is a character's Unicode name. With none set, all are reported.
	names := strings.ToUpper(strings.Join(adapt.FlagsOf(s).Are(true), ","))
	return adapt.Configure(bidichk.NewAnalyzer(), adapt.Flags{"disallowed-runes": names})
}
