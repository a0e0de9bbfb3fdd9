// Package gci adapts github.com/daixiang0/gci.
package gci

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"slices"

	"github.com/daixiang0/gci/pkg/config"
	"github.com/daixiang0/gci/pkg/gci"
	"github.com/daixiang0/gci/pkg/log"
	"github.com/daixiang0/gci/pkg/parse"
	"github.com/daixiang0/gci/pkg/section"
	"github.com/daixiang0/gci/pkg/specificity"

	"github.com/qualitygate/qualitygate/internal/lint/linters/importblock"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "gci", Group: rule.Formatters, Needs: rule.Text,
		Summary: "Sorts imports into sections, in a fixed order.",
		URL:     "https://github.com/daixiang0/gci",
		Maker:   rule.WithFormatter(func() settings { return settings{Sections: []string{"standard", "default"}} }, build),
	})
}

type settings struct {
	Sections         []string `yaml:"sections"`
	NoInlineComments bool     `yaml:"no-inline-comments"`
	NoPrefixComments bool     `yaml:"no-prefix-comments"`
	CustomOrder      bool     `yaml:"custom-order"`
	NoLexOrder       bool     `yaml:"no-lex-order"`
}

func build(s settings, env rule.Env) (rule.Formatter, error) {
	log.InitLogger() // The library needs one, and logs only below its level.

	conf, err := config.YamlConfig{
		Cfg: config.BoolConfig{
			NoInlineComments: s.NoInlineComments, NoPrefixComments: s.NoPrefixComments,
			CustomOrder: s.CustomOrder, NoLexOrder: s.NoLexOrder,
		},
		SectionStrings: s.Sections,
		ModPath:        env.ModulePath,
	}.Parse()
	if err != nil {
		return nil, fmt.Errorf("sections: %w", err)
	}
	for i, sec := range conf.Sections {
		if sec.Type() == section.StandardType {
			conf.Sections[i] = standard{}
		}
	}

	return func(path string, text []byte) ([]byte, error) {
		return importblock.Arrange(text, func(text []byte) ([]byte, error) { return arrange(path, text, conf) })
	}, nil
}

func arrange(path string, text []byte, conf *config.Config) ([]byte, error) {
	_, out, err := gci.LoadFormat(text, path, *conf)
	if err != nil {
		return nil, err
	}

	// When an import fits two sections equally well, the library deletes all imports.
	if emptied := []byte("\nimport ()\n"); bytes.Count(out, emptied) > bytes.Count(text, emptied) {
		return nil, errors.New("an import fits two sections equally well")
	}
	// The library formats only a file with several imports, and golangci-lint any.
	return format.Source(out)
}

// standard adds the packages that are newer than the library's list.
type standard struct{ section.Standard }

// MatchSpecificity says whether an import is of the standard library.
func (s standard) MatchSpecificity(spec *parse.GciImports) specificity.MatchSpecificity {
	if slices.Contains([]string{"crypto/hpke", "crypto/mlkem/mlkemtest", "runtime/secret", "simd/archsimd", "testing/cryptotest"}, spec.Path) {
		return specificity.StandardMatch{}
	}
	return s.Standard.MatchSpecificity(spec)
}
