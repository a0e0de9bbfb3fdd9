package dircap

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
		Name: "dircap", Group: rule.Gate, Needs: rule.Module, Page: page,
		Maker: rule.With(defaults, build),
		Flags: []rule.Flag{{Name: "max-files-per-dir", Key: "max-files-per-dir", Usage: "allow `N` Go files in a directory"}},
	})
}

func defaults() Options {
	return Options{MaxFilesPerDir: DefaultMaxFilesPerDir}
}

func build(opts Options, env rule.Env) ([]*analysis.Analyzer, error) {
	opts.Exclude = slices.Concat(env.Exclude, opts.Exclude)
	return []*analysis.Analyzer{New(opts)}, nil
}
