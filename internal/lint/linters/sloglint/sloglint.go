// Package sloglint adapts go-simpler.org/sloglint.
package sloglint

import (
	"go-simpler.org/sloglint"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "sloglint", Group: rule.Linters, Needs: rule.Types,
		Summary: "Keeps the calls of log/slog to one style.",
		URL:     "https://github.com/go-simpler/sloglint",
		Maker:   rule.With(defaults, build),
	})
}

type settings struct {
	NoGlobal       string     `yaml:"no-global"`
	Context        string     `yaml:"context"`
	StaticMsg      bool       `yaml:"static-msg"`
	MsgStyle       string     `yaml:"msg-style"`
	NoMixedArgs    bool       `yaml:"no-mixed-args"`
	KVOnly         bool       `yaml:"kv-only"`
	AttrOnly       bool       `yaml:"attr-only"`
	ArgsOnSepLines bool       `yaml:"args-on-sep-lines"`
	NoRawKeys      bool       `yaml:"no-raw-keys"`
	AllowedKeys    []string   `yaml:"allowed-keys"`
	ForbiddenKeys  []string   `yaml:"forbidden-keys"`
	KeyNamingCase  string     `yaml:"key-naming-case"`
	CustomFuncs    []function `yaml:"custom-funcs"`
}

type function struct {
	Name    string `yaml:"name"`
	MsgPos  int    `yaml:"msg-pos"`
	ArgsPos int    `yaml:"args-pos"`
}

func defaults() settings {
	return settings{NoMixedArgs: true}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	options := sloglint.Options{
		NoGlobalLogger: s.NoGlobal, ContextOnly: s.Context, StaticMessage: s.StaticMsg, MessageStyle: s.MsgStyle,
		NoMixedArguments: s.NoMixedArgs, KeyValuePairsOnly: s.KVOnly, AttributesOnly: s.AttrOnly,
		ArgumentsOnSeparateLines: s.ArgsOnSepLines, ConstantKeys: s.NoRawKeys,
		AllowedKeys: s.AllowedKeys, ForbiddenKeys: s.ForbiddenKeys, KeyNamingCase: s.KeyNamingCase,
	}
	for _, f := range s.CustomFuncs {
		options.CustomFuncs = append(options.CustomFuncs, sloglint.Func{FullName: f.Name, MessagePos: f.MsgPos, ArgumentsPos: f.ArgsPos})
	}
	return adapt.Tried(sloglint.New(&options))
}
