package complexity

import (
	_ "embed"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/rule"
)

//go:embed README.md
var page string

func init() {
	rule.Register(rule.Rule{
		Name: "complexity", Group: rule.Gate, Needs: rule.Module, Page: page,
		Maker:  rule.With(defaults, build),
		Nolint: []rule.Alias{{Name: "gocyclo", Metric: "cyclomatic"}, {Name: "cyclop", Metric: "cyclomatic"}, {Name: "gocognit", Metric: "cognitive"}},
		Flags: []rule.Flag{
			{Name: "max-cyclomatic", Key: "cyclomatic", Usage: "the highest cyclomatic complexity `N` that passes"},
			{Name: "max-cognitive", Key: "cognitive", Usage: "the highest cognitive complexity `N` that passes"},
		},
	})
}

func defaults() Options {
	return Options{Cyclomatic: DefaultCyclomatic, Cognitive: DefaultCognitive, ErrorGuards: new(true)}
}

func build(opts Options, env rule.Env) ([]*analysis.Analyzer, error) {
	opts.Exclude = slices.Concat(env.Exclude, opts.Exclude)
	return []*analysis.Analyzer{New(opts)}, nil
}
