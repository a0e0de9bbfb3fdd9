// Package testifylint adapts github.com/Antonboom/testifylint.
package testifylint

import (
	"maps"
	"strings"

	"github.com/Antonboom/testifylint/analyzer"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "testifylint", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds misuses of testify's assertions and suites.",
		URL:     "https://github.com/Antonboom/testifylint",
		Maker:   rule.With(defaults, build),
		Checks:  checks,
	})
}

type settings struct {
	EnableAll            bool            `yaml:"enable-all"`
	DisableAll           bool            `yaml:"disable-all"`
	Enable               []string        `yaml:"enable"`
	Disable              []string        `yaml:"disable"`
	BoolCompare          boolCompare     `yaml:"bool-compare"`
	ExpectedActual       expectedActual  `yaml:"expected-actual"`
	Formatter            formatter       `yaml:"formatter"`
	GoRequire            goRequire       `yaml:"go-require"`
	RequireError         requireError    `yaml:"require-error"`
	SuiteExtraAssertCall extraAssertCall `yaml:"suite-extra-assert-call"`
}

type boolCompare struct {
	IgnoreCustomTypes bool `yaml:"ignore-custom-types"`
}

type expectedActual struct {
	Pattern string `yaml:"pattern"`
}

type formatter struct {
	CheckFormatString bool `yaml:"check-format-string"`
	RequireFFuncs     bool `yaml:"require-f-funcs"`
	RequireStringMsg  bool `yaml:"require-string-msg"`
}

type goRequire struct {
	IgnoreHTTPHandlers bool `yaml:"ignore-http-handlers"`
}

type requireError struct {
	FnPattern string `yaml:"fn-pattern"`
}

type extraAssertCall struct {
	Mode string `yaml:"mode"`
}

func defaults() settings {
	return settings{Formatter: formatter{CheckFormatString: true}}
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	// What is empty keeps the library's default.
	flags := adapt.FlagsOf(s)
	maps.DeleteFunc(flags, func(_ string, value any) bool { return value == "" })

	a := analyzer.New()
	if err := flags.Set(a); err != nil {
		return nil, err
	}
	return adapt.Tried(a)
}

func checks() []string {
	return strings.Fields(`blank-import bool-compare compares contains empty encoded-compare equal-values
		error-is-as error-nil expected-actual float-compare formatter go-require len negative-positive
		nil-compare regexp require-error suite-broken-parallel suite-dont-use-pkg suite-extra-assert-call
		suite-method-signature suite-subtest-run suite-thelper useless-assert`)
}
