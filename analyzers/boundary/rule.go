package boundary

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
		Name: "boundary", Group: rule.Gate, Needs: rule.Module, Page: page,
		Maker:    rule.With(rule.Zero[Options], build),
		Selected: func(settings any) bool { return settings.(*Options).Configured() },
	})
}

func build(opts Options, env rule.Env) ([]*analysis.Analyzer, error) {
	opts.Exclude = slices.Concat(env.Exclude, opts.Exclude)
	return []*analysis.Analyzer{New(opts)}, nil
}
