// Package rule is the registry of everything that can yield a finding.
//
// A rule describes itself in its own directory, and calls Register from an init
// function. Its flags, its section of the config, its page, its names in
// directives and its cache key all follow from that one descriptor. The package
// imports no rule, so a program links only the rules that it imports.
package rule

import (
	"slices"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/lint"
)

// The groups of the static gate.
const (
	Gate        = "gate"
	Vet         = "vet"
	Staticcheck = "staticcheck"
	Linters     = "linters"
	Formatters  = "formatters"
	// Custom has the analyzers that a team has built into its own binary.
	Custom = "custom"
)

// Suppression is the rule that checks directives. It runs with whichever rules they name.
const Suppression = "suppression"

// Mutant is the rule of the mutation gate. Directives and `warn` can name it.
const Mutant = "mutant"

// Needs says how much must be loaded before a rule can run. Whether it needs
// facts from dependencies follows from its analyzers.
type Needs int

// Each of Text, Syntax and Types includes those before it.
const (
	// Text is the bytes of the files that are built, through Pass.ReadFile.
	Text Needs = iota + 1
	// Syntax is those files parsed, with no Pass.TypesInfo.
	Syntax
	// Types is a type-checked package.
	Types
	// Module is the syntax of every file of the module, whatever its build
	// constraints. Package syntaxrule makes the analyzers of such rules.
	Module
)

// A Rule describes one source of findings.
type Rule struct {
	Name string
	// Group is a group of the static gate, or the command that the rule belongs to.
	Group string
	// OptIn keeps the rule off until a flag, or the config's linters, ask for it.
	OptIn bool
	Needs Needs
	// ShallowFacts promises that the facts of the rule's analyzers matter to importers
	// only on exported objects, and follow from declarations, comments, and the
	// bodies of exported functions and of what those call. Other bodies of
	// dependencies are then not analysed. It is known of vet's and staticcheck's
	// facts, and so of all that buildssa needs.
	ShallowFacts bool
	// ReadsImports is for a rule with types that opens the files of imported packages. Its
	// cached findings are then dropped on any edit to those.
	ReadsImports bool

	// Repeats keeps a finding that says the same at the same place as another.
	Repeats bool

	// FindsUnused is for a rule whose findings say that code is not needed. Such a
	// finding counts only if every target that builds its file has it.
	FindsUnused bool

	// Page is the rule's manual page in Markdown: a title, a one-line summary, and
	// its sections. Another project's rule has a URL, and may have just a Summary.
	Page, Summary, URL string

	// Linter is golangci-lint's name for the linter that the rule is, or is part of.
	// Rules of one linter share its settings.
	Linter string
	// Checks lists the names that the rule's messages can begin with, such as G402.
	Checks func() []string
	// Nolint has the other names under which a //nolint comment suppresses the rule.
	Nolint []Alias

	Maker
	// Selected, if set, reports whether the linter's settings turn this part of it on.
	// One of our own rules gets its own settings. Unless it is OptIn, which a flag can
	// turn on, it cannot run without them.
	Selected func(settings any) bool
	// Flags override numbers in the settings.
	Flags []Flag

	// Analyzer is set for the rules of vet and staticcheck, which are one each.
	Analyzer *analysis.Analyzer
	// Lint is staticcheck's own description of one of its rules.
	Lint *lint.RawDocumentation
}

// An Alias is another tool's name for a rule, or for just one of its metrics.
type Alias struct{ Name, Metric string }

// A Flag is a command-line flag for the whole number under Key in a rule's settings.
type Flag struct{ Name, Key, Usage string }

// Static reports whether the rule is one of the static gate.
func (r Rule) Static() bool { return slices.Contains(staticGroups, r.Group) }

// In reports whether a list of rules, groups and linters names the rule.
func (r Rule) In(list []string) bool {
	return slices.Contains(list, r.Name) || slices.Contains(list, r.Group) || r.Linter != "" && slices.Contains(list, r.Linter)
}

// HasCheck reports whether a name means one of the rule's checks.
func (r Rule) HasCheck(name string) bool {
	_, isRule := byName[name]
	return r.Checks != nil && !isRule && !slices.Contains(staticGroups, name) && slices.Contains(r.Checks(), name)
}
