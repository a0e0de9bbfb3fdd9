package orphan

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
		Name: "orphan", Group: rule.Gate, Needs: rule.Module, Page: page,
		Maker:  rule.With(defaults, build),
		Nolint: []rule.Alias{{Name: "unused"}},
	})
}

func defaults() Options {
	return Options{Public: new(true)}
}

func build(opts Options, env rule.Env) ([]*analysis.Analyzer, error) {
	opts.Exclude = slices.Concat(env.Exclude, opts.Exclude)
	return []*analysis.Analyzer{New(opts)}, nil
}
