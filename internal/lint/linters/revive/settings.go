package revive

import (
	"cmp"
	"fmt"
	"go/version"
	"maps"
	"reflect"
	"slices"
	"strings"

	goversion "github.com/hashicorp/go-version"
	"github.com/mgechev/revive/config"
	"github.com/mgechev/revive/lint"

	"github.com/qualitygate/qualitygate/internal/rule"
)

type settings struct {
	// MaxOpenFiles changes no finding. The driver reads the files.
	MaxOpenFiles       int            `yaml:"max-open-files"`
	Confidence         float64        `yaml:"confidence"`
	Severity           string         `yaml:"severity"`
	EnableAllRules     bool           `yaml:"enable-all-rules"`
	EnableDefaultRules bool           `yaml:"enable-default-rules"`
	Directives         []ruleSettings `yaml:"directives"`
	Rules              []ruleSettings `yaml:"rules"`
}

type ruleSettings struct {
	Name      string   `yaml:"name"`
	Disabled  bool     `yaml:"disabled"`
	Severity  string   `yaml:"severity"`
	Exclude   []string `yaml:"exclude"`
	Arguments []any    `yaml:"arguments"`
}

// directives has the checks of //revive:disable comments.
var directives = []string{"specify-disable-reason", "specify-disable-rule"}

// prototypes has each of the library's rules. They are shared, and are never configured.
func prototypes() map[string]lint.Rule {
	byName := map[string]lint.Rule{}
	for _, r := range config.AllRules() {
		byName[r.Name()] = r
	}
	return byName
}

func newLinter(s settings, env rule.Env) (*linter, error) {
	conf, err := s.config(env)
	if err != nil {
		return nil, err
	}

	l := &linter{config: conf, modulePath: env.ModulePath}
	known := prototypes()
	for _, name := range slices.Sorted(maps.Keys(conf.Rules)) {
		if known[name] == nil {
			return nil, fmt.Errorf("rules: there is no rule %q", name)
		}
		if conf.Rules[name].Disabled {
			continue
		}
		r, err := configured(known[name], conf.Rules[name].Arguments)
		if err != nil {
			return nil, err
		}
		l.rules = append(l.rules, r)
	}
	return l, nil
}

// configured gives a copy of a rule with the arguments.
func configured(original lint.Rule, arguments lint.Arguments) (lint.Rule, error) {
	copied := reflect.New(reflect.TypeOf(original).Elem())
	copied.Elem().Set(reflect.ValueOf(original).Elem())

	if r, ok := reflect.TypeAssert[lint.ConfigurableRule](copied); ok {
		if err := r.Configure(arguments); err != nil {
			return nil, fmt.Errorf("rules: %s: %w", original.Name(), err)
		}
	}
	return copied.Interface().(lint.Rule), nil
}

func (s settings) config(env rule.Env) (lint.Config, error) {
	goVersion, err := goversion.NewVersion(strings.TrimPrefix(cmp.Or(version.Lang("go"+env.GoVersion), "1.0"), "go"))
	if err != nil {
		return lint.Config{}, err
	}
	conf := lint.Config{
		GoVersion: goVersion, Confidence: cmp.Or(s.Confidence, config.DefaultConfidence),
		Rules: lint.RulesConfig{}, Directives: lint.DirectivesConfig{},
		EnableAllRules: s.EnableAllRules,
		// Under golangci-lint, any setting at all turns the default rules off.
		EnableDefaultRules: s.EnableDefaultRules || reflect.ValueOf(s).IsZero(),
	}

	for _, r := range s.Rules {
		ruleConfig := lint.RuleConfig{Disabled: r.Disabled, Exclude: r.Exclude, Arguments: asTOML(r.Arguments).([]any)}
		if err := ruleConfig.Initialize(); err != nil {
			return lint.Config{}, fmt.Errorf("rules: %s: %w", r.Name, err)
		}
		conf.Rules[strings.Replace(r.Name, "imports-blacklist", "imports-blocklist", 1)] = ruleConfig
	}
	for _, d := range s.Directives {
		if !slices.Contains(directives, d.Name) {
			return lint.Config{}, fmt.Errorf("directives: there is no directive %q", d.Name)
		}
		conf.Directives[d.Name] = lint.DirectiveConfig{}
	}

	config.Normalize(&conf)
	return conf, nil
}

// asTOML copies a value with the types that the rules expect from their own config file.
func asTOML(value any) any {
	switch value := value.(type) {
	case int:
		return int64(value)
	case []any:
		list := slices.Clone(value)
		for i, item := range list {
			list[i] = asTOML(item)
		}
		return list
	case map[string]any:
		table := map[string]any{}
		for key, item := range value {
			table[key] = asTOML(item)
		}
		return table
	default:
		return value
	}
}
