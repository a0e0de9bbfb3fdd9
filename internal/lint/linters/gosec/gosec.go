// Package gosec adapts github.com/securego/gosec.
package gosec

import (
	"errors"
	"fmt"
	"go/token"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/securego/gosec/v2"
	"github.com/securego/gosec/v2/analyzers"
	"github.com/securego/gosec/v2/issue"
	"github.com/securego/gosec/v2/rules"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/lint/linters/gosec/lateinit"
	"github.com/qualitygate/qualitygate/internal/lint/linters/physical"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "gosec", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds code that may be a security flaw.",
		URL:     "https://github.com/securego/gosec",
		Checks:  checks,
		Maker:   rule.With(func() settings { return settings{Severity: "low", Confidence: "low"} }, build),
	})
}

func checks() []string {
	names := slices.Collect(maps.Keys(rules.Generate(false).Rules))
	names = slices.AppendSeq(names, maps.Keys(analyzers.Generate(false).Analyzers))
	slices.Sort(names)
	return names
}

// prepare sets the library's package variables, once, to what suits every config.
var prepare = sync.OnceValue(func() error {
	lateinit.Run()

	// The cache has verdicts on strings, with no regard for the thresholds that gave them.
	gosec.GlobalCache = gosec.NewLRUCache[any, any](0)

	// The library asks once for the Go version, from this variable or else from the go
	// command. Under 1.21 all its checks run, and newChecker drops the one that 1.22 retired.
	if err := os.Setenv("GOSECGOVERSION", "go1.21"); err != nil {
		return err
	}
	gosec.GoVersion()
	return os.Unsetenv("GOSECGOVERSION")
})

// A checker has what the settings select.
type checker struct {
	config               gosec.Config
	rules                rules.RuleList
	analyzers            *analyzers.AnalyzerList
	severity, confidence issue.Score
}

func build(s settings, env rule.Env) ([]*analysis.Analyzer, error) {
	c, err := newChecker(s, env)
	if err != nil {
		return nil, err
	}
	return adapt.One(adapt.New("gosec", func(pass *analysis.Pass) error {
		if err := prepare(); err != nil {
			return err
		}
		return physical.OnDisk(pass, func(view *physical.View) error { return c.check(pass, view) })
	}))
}

func (c *checker) check(pass *analysis.Pass, view *physical.View) error {
	// The library builds its own SSA, in which log.Fatal returns. The shared one would find less.
	var faults faults
	pkg := &packages.Package{Fset: view.Fset, Syntax: pass.Files, Types: pass.Pkg, TypesInfo: pass.TypesInfo, TypesSizes: pass.TypesSizes}
	scanner := gosec.NewAnalyzer(c.config, true, false, false, 1, log.New(&faults, "", 0))
	scanner.LoadRules(c.rules.RulesInfo())
	scanner.LoadAnalyzers(faults.guard(c.analyzers.AnalyzersInfo()))
	scanner.CheckRules(pkg)
	scanner.CheckAnalyzers(pkg)

	issues, _, _ := scanner.Report()
	for _, found := range slices.DeleteFunc(issues, c.drops) {
		at, err := position(found)
		if err != nil {
			return err
		}
		if err := view.Report(at, found.RuleID+": "+found.What); err != nil {
			return err
		}
	}
	return errors.Join(faults.errs...)
}

// drops matches an issue below the thresholds, and one in code that has no source.
func (c *checker) drops(found *issue.Issue) bool {
	return found.File == "" || found.Severity < c.severity || found.Confidence < c.confidence
}

func position(found *issue.Issue) (at token.Position, err error) {
	at.Filename = found.File
	firstLine, _, _ := strings.Cut(found.Line, "-")
	_, err = fmt.Sscan(firstLine+" "+found.Col, &at.Line, &at.Column)
	return at, err
}
