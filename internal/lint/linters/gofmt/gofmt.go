// Package gofmt is go/format, with what the gofmt command adds in -s and -r.
package gofmt

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "gofmt", Group: rule.Formatters, Needs: rule.Text,
		Summary: "Formats code as the gofmt command does.",
		URL:     "https://pkg.go.dev/cmd/gofmt",
		Maker:   rule.WithFormatter(func() settings { return settings{Simplify: true} }, build),
	})
}

type settings struct {
	Simplify     bool          `yaml:"simplify"`
	RewriteRules []rewriteRule `yaml:"rewrite-rules"`
}

type rewriteRule struct {
	Pattern     string `yaml:"pattern"`
	Replacement string `yaml:"replacement"`
}

func build(s settings, _ rule.Env) (rule.Formatter, error) {
	var rewrites []rewrite
	for _, r := range s.RewriteRules {
		parsed, err := r.parse()
		if err != nil {
			return nil, err
		}
		rewrites = append(rewrites, parsed)
	}

	return func(path string, text []byte) ([]byte, error) {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, path, text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}

		for _, r := range rewrites {
			r.apply(fset, file)
		}
		ast.SortImports(fset, file)
		if s.Simplify {
			simplify(file)
		}

		var out bytes.Buffer
		err = format.Node(&out, fset, file)
		return out.Bytes(), err
	}, nil
}
