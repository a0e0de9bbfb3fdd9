package dupdetect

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
		Name: "dupdetect", Group: rule.Gate, Needs: rule.Module, Page: page,
		Maker:  rule.With(defaults, build),
		Nolint: []rule.Alias{{Name: "dupl"}},
		Flags:  []rule.Flag{{Name: "min-clone-tokens", Key: "tokens", Usage: "report copies of at least `N` tokens"}},
	})
}

func defaults() Options {
	return Options{Tokens: DefaultTokens, Lines: DefaultLines, Tests: new(true)}
}

func build(opts Options, env rule.Env) ([]*analysis.Analyzer, error) {
	opts.Exclude = slices.Concat(env.Exclude, opts.Exclude)
	return []*analysis.Analyzer{New(opts)}, nil
}
