package staticcheck

import (
	"fmt"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/facts/directives"
	"honnef.co/go/tools/analysis/facts/generated"
	"honnef.co/go/tools/analysis/lint"
	"honnef.co/go/tools/unused"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func registerUnused() {
	rule.Register(rule.Rule{
		Name: unused.Analyzer.Analyzer.Name, Group: rule.Staticcheck, Linter: "unused", Needs: rule.Types,
		Analyzer: unused.Analyzer.Analyzer, Lint: unused.Analyzer.Doc,
		Selected: func(any) bool { return true },
		Maker:    rule.Maker{Settings: func() any { return new(unusedSettings(unused.DefaultOptions)) }, New: buildUnused},
	})
}

// unusedSettings has the fields of unused.Options.
type unusedSettings struct {
	FieldWritesAreUses     bool `yaml:"field-writes-are-uses"`
	PostStatementsAreReads bool `yaml:"post-statements-are-reads"`
	ExportedIsUsed         bool `yaml:"exported-is-used"`
	ExportedFieldsAreUsed  bool `yaml:"exported-fields-are-used"`
	ParametersAreUsed      bool `yaml:"parameters-are-used"`
	LocalVariablesAreUsed  bool `yaml:"local-variables-are-used"`
	GeneratedIsUsed        bool `yaml:"generated-is-used"`
}

// buildUnused gives, without settings, staticcheck's own analyzer, which reports
// nothing and has an unused.Result. With settings, the analyzer reports for itself.
func buildUnused(given any, _ rule.Env) ([]*analysis.Analyzer, error) {
	s, ok := given.(*unusedSettings)
	if !ok {
		return adapt.One(unused.Analyzer.Analyzer)
	}

	// One package cannot tell who uses its exports, so golangci-lint has retired the key.
	options := unused.Options(*s)
	options.ExportedIsUsed = true
	run := func(pass *analysis.Pass) error { return reportUnused(pass, options) }
	return adapt.One(adapt.New("unused", run, directives.Analyzer, generated.Analyzer))
}

func reportUnused(pass *analysis.Pass, options unused.Options) error {
	var graph unused.SerializedGraph
	graph.Merge(unused.Graph(pass.Fset, pass.Files, pass.Pkg, pass.TypesInfo,
		pass.ResultOf[directives.Analyzer].([]lint.Directive),
		pass.ResultOf[generated.Analyzer].(map[string]generated.Generator), options))

	for _, obj := range graph.Results().Unused {
		if obj.Kind == "type param" {
			continue
		}
		pos, err := adapt.Pos(pass, obj.Position)
		if err != nil {
			return err
		}
		pass.Report(analysis.Diagnostic{Pos: pos, Message: fmt.Sprintf("%s %s is unused", obj.Kind, obj.Name)})
	}
	return nil
}
