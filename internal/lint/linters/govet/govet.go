// Package govet registers each analyzer of go vet as a rule, and the optional
// ones that golangci-lint's govet adds.
package govet

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/atomicalign"
	"golang.org/x/tools/go/analysis/passes/deepequalerrors"
	"golang.org/x/tools/go/analysis/passes/fieldalignment"
	"golang.org/x/tools/go/analysis/passes/findcall"
	"golang.org/x/tools/go/analysis/passes/httpmux"
	"golang.org/x/tools/go/analysis/passes/inline"
	"golang.org/x/tools/go/analysis/passes/nilness"
	"golang.org/x/tools/go/analysis/passes/reflectvaluecompare"
	"golang.org/x/tools/go/analysis/passes/shadow"
	"golang.org/x/tools/go/analysis/passes/sortslice"
	"golang.org/x/tools/go/analysis/passes/unusedwrite"
	"golang.org/x/tools/go/analysis/suite/vet"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

// optional has the analyzers that go vet does not run.
var optional = []*analysis.Analyzer{
	atomicalign.Analyzer, deepequalerrors.Analyzer, fieldalignment.Analyzer, findcall.Analyzer,
	httpmux.Analyzer, inline.Analyzer, nilness.Analyzer, reflectvaluecompare.Analyzer,
	shadow.Analyzer, sortslice.Analyzer, unusedwrite.Analyzer,
}

// onlyByName has the analyzers of go vet that golangci-lint lacks. Its config
// cannot have meant them by enable-all.
var onlyByName = []string{"scannererr", "sqlrowserr"}

func init() {
	for _, a := range slices.Concat(vet.Suite, optional) {
		variants := &variants{analyzer: a}
		rule.Register(rule.Rule{
			Name: a.Name, Group: rule.Vet, Linter: "govet", Needs: rule.Types, OptIn: slices.Contains(optional, a),
			Analyzer: a, ShallowFacts: true,
			Selected: func(s any) bool { return s.(*settings).selects(a) },
			Maker: rule.Maker{
				Settings: func() any { return new(settings) },
				New:      func(s any, _ rule.Env) ([]*analysis.Analyzer, error) { return build(variants, s) },
			},
		})
	}
}

type settings struct {
	EnableAll  bool     `yaml:"enable-all"`
	DisableAll bool     `yaml:"disable-all"`
	Enable     []string `yaml:"enable"`
	Disable    []string `yaml:"disable"`
	// Settings has the flags of each analyzer.
	Settings map[string]map[string]any `yaml:"settings"`
}

func (s *settings) selects(a *analysis.Analyzer) bool {
	enabled, disabled := slices.Contains(s.Enable, a.Name), slices.Contains(s.Disable, a.Name)
	switch {
	case slices.Contains(onlyByName, a.Name):
		return enabled
	case s.EnableAll:
		return !disabled
	case enabled:
		return true
	case disabled || s.DisableAll:
		return false
	}
	return a == inline.Analyzer || !slices.Contains(optional, a)
}

// build takes nil for no settings.
func build(v *variants, given any) ([]*analysis.Analyzer, error) {
	s, ok := given.(*settings)
	if !ok {
		return v.with(nil)
	}

	for _, name := range slices.Concat(s.Enable, slices.Sorted(maps.Keys(s.Settings))) {
		if r, _ := rule.Lookup(strings.ToLower(name)); r.Group != rule.Vet {
			return nil, fmt.Errorf("there is no analyzer %q", name)
		}
	}

	flags := adapt.Flags{}
	for name, values := range s.Settings {
		if !strings.EqualFold(name, v.analyzer.Name) {
			continue
		}
		for key, value := range values {
			flags[strings.ToLower(key)] = flagText(value)
		}
	}
	return v.with(flags)
}

func flagText(value any) string {
	list, ok := value.([]any)
	if !ok {
		return fmt.Sprint(value)
	}
	var texts []string
	for _, item := range list {
		texts = append(texts, fmt.Sprint(item))
	}
	return strings.Join(texts, ",")
}
