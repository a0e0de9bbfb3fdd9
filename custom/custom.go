// Package custom builds a qualitygate binary that has a team's own analyzers in it.
package custom

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/cli"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/rule"
)

// Main runs the qualitygate command and exits. The static gate also runs the
// analyzers, from its cache and under go vet too. Each is a rule of its own name in
// the group "custom", so directives, --skip, the baseline and --fix apply to it.
//
// An analyzer's result is cached by the package's files, its imports and the binary,
// so it must not depend on anything else.
func Main(analyzers ...*analysis.Analyzer) {
	if err := register(analyzers); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(report.Unchecked)
	}
	os.Exit(cli.Main(os.Args))
}

func register(analyzers []*analysis.Analyzer) error {
	if err := analysis.Validate(analyzers); err != nil {
		return err
	}
	for _, a := range analyzers {
		if _, taken := rule.Lookup(a.Name); taken || rule.Selectable(a.Name) && !rule.IsCheck(a.Name) {
			return fmt.Errorf("the analyzer %s has the name of another rule: rename it", a.Name)
		}

		summary, rest, _ := strings.Cut(strings.TrimSpace(a.Doc), "\n\n")
		summary = strings.Join(strings.Fields(summary), " ")
		rule.Register(rule.Rule{
			Name: a.Name, Group: rule.Custom, Linter: a.Name, Needs: rule.Types, URL: a.URL,
			Page:  fmt.Sprintf("# %s\n\n%s\n\n%s\n", a.Name, summary, rest),
			Maker: rule.Fixed(func() *analysis.Analyzer { return a }),
		})
	}
	return nil
}
