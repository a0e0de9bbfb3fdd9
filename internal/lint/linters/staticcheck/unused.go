package staticcheck

import (
	"fmt"
	"sync"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/unused"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func registerUnused() {
	rule.Register(rule.Rule{
		Name: unused.Analyzer.Analyzer.Name, Group: rule.Staticcheck, Linter: "unused", Needs: rule.Types, FindsUnused: true,
		Analyzer: unused.Analyzer.Analyzer, Lint: unused.Analyzer.Doc,
		Selected: func(any) bool { return true },
		Maker:    rule.Maker{Settings: func() any { return new(unusedSettings(unusedDefaults)) }, New: buildUnused},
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

// The library reads its options from unused.DefaultOptions. Its other way to take
// them prints a trace to standard error.
var (
	unusedDefaults = unused.DefaultOptions
	unusedGlobals  adapt.Globals
	unusedVariants sync.Map // from unused.Options to *analysis.Analyzer
)

// unusedWith gives an analyzer that reports nothing, and has an unused.Result.
// Equal options give the same one, so that modules which agree do not take turns.
func unusedWith(options unused.Options) *analysis.Analyzer {
	guarded, _ := unusedVariants.LoadOrStore(options, unusedGlobals.Wrap(unused.Analyzer.Analyzer, func() error {
		unused.DefaultOptions = options
		return nil
	}))
	return guarded.(*analysis.Analyzer)
}

// buildUnused leaves it to the driver to report the result, unless there are settings.
func buildUnused(given any, _ rule.Env) ([]*analysis.Analyzer, error) {
	s, ok := given.(*unusedSettings)
	if !ok {
		return adapt.One(unusedWith(unusedDefaults))
	}

	// One package cannot tell who uses its exports, so golangci-lint has retired the key.
	options := unused.Options(*s)
	options.ExportedIsUsed = true
	finder := unusedWith(options)
	return adapt.One(adapt.New("unused", func(pass *analysis.Pass) error {
		return reportUnused(pass, pass.ResultOf[finder].(unused.Result))
	}, finder))
}

func reportUnused(pass *analysis.Pass, result unused.Result) error {
	for _, obj := range result.Unused {
		pos, err := adapt.Pos(pass, obj.Position)
		if err != nil {
			return err
		}
		pass.Report(analysis.Diagnostic{Pos: pos, Message: fmt.Sprintf("%s %s is unused", obj.Kind, obj.Name)})
	}
	return nil
}
