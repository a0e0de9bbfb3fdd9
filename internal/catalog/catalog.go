// Package catalog names every rule that can yield a finding, and the groups
// that select them.
package catalog

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/suite/vet"
	"honnef.co/go/tools/analysis/lint"
	"honnef.co/go/tools/simple"
	"honnef.co/go/tools/staticcheck"
	"honnef.co/go/tools/stylecheck"
	"honnef.co/go/tools/unused"

	"github.com/qualitygate/qualitygate/internal/spelling"
)

// The groups of the static gate.
const (
	Gate        = "gate"
	Vet         = "vet"
	Staticcheck = "staticcheck"
)

// Suppression is the rule that judges directives. It runs with whichever rules they name.
const Suppression = "suppression"

// A Rule is one source of findings.
type Rule struct {
	Name string
	// Group is a group of the static gate, or the command that the rule belongs to.
	Group string
	// Analyzer is set for the rules of vet and staticcheck, which need types.
	Analyzer *analysis.Analyzer
	// Lint is staticcheck's own description of one of its rules.
	Lint *lint.RawDocumentation
}

// Rules lists all rules. The caller must not change the list.
var Rules = sync.OnceValue(func() []Rule {
	var rules []Rule
	for _, own := range [][2]string{
		{Gate, "doccover orphan complexity dupdetect dircap"},
		{Suppression, Suppression},
		{"coverage", "coverage"},
		{"contracts", "contract"},
		{"release", "sanitize docs pack audit downstream alerts"},
	} {
		for name := range strings.FieldsSeq(own[1]) {
			rules = append(rules, Rule{Name: name, Group: own[0]})
		}
	}
	for _, a := range vet.Suite {
		rules = append(rules, Rule{Name: a.Name, Group: Vet, Analyzer: a})
	}
	for _, a := range slices.Concat(staticcheck.Analyzers, simple.Analyzers, stylecheck.Analyzers, []*lint.Analyzer{unused.Analyzer}) {
		rules = append(rules, Rule{Name: a.Analyzer.Name, Group: Staticcheck, Analyzer: a.Analyzer, Lint: a.Doc})
	}
	return rules
})

// Lookup finds a rule by its name.
func Lookup(name string) (Rule, bool) {
	rule, ok := byName()[name]
	return rule, ok
}

var byName = sync.OnceValue(func() map[string]Rule {
	index := map[string]Rule{}
	for _, r := range Rules() {
		index[r.Name] = r
	}
	return index
})

// Static reports whether the rule is one of the static gate.
func (r Rule) Static() bool {
	return slices.Contains([]string{Gate, Vet, Staticcheck, Suppression}, r.Group)
}

// In reports whether a list of rules and groups names the rule.
func (r Rule) In(list []string) bool {
	return slices.Contains(list, r.Name) || slices.Contains(list, r.Group)
}

// Selectors lists the rules and groups that --only, --skip and `skip` take.
func Selectors() []string {
	names := []string{Gate, Vet, Staticcheck}
	for _, r := range Rules() {
		if r.Static() {
			names = append(names, r.Name)
		}
	}
	return names
}

// Check says which name in the value of a flag is not one of the valid ones.
func Check(flag string, names, valid []string) error {
	for _, name := range names {
		if !slices.Contains(valid, name) {
			return fmt.Errorf("--%s: unknown rule or group %q%s", flag, name, spelling.Hint(name, valid))
		}
	}
	return nil
}

// Ignorable lists the names that a //qualitygate:ignore directive can have.
func Ignorable() []string {
	names := []string{"coverage", "branches"}
	for _, r := range Rules() {
		if r.Static() && r.Name != Suppression {
			names = append(names, r.Name)
		}
	}
	return names
}
