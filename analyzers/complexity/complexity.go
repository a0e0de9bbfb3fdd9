// Package complexity reports functions whose cyclomatic or cognitive complexity is above a limit.
package complexity

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding/directive"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint/syntaxrule"
)

// The limits that hold where Options sets none.
const (
	DefaultCyclomatic = 16
	DefaultCognitive  = 16
)

// Options tune the rule. The zero value gives the defaults.
type Options struct {
	// Cyclomatic is the highest cyclomatic score that passes.
	Cyclomatic int `yaml:"cyclomatic" check:"min=1"`
	// Cognitive is the highest cognitive score that passes.
	Cognitive int `yaml:"cognitive" check:"min=1"`
	// Tests has test files scored too.
	Tests bool `yaml:"tests"`
	// SwitchOnce makes a whole switch add one to the cyclomatic score.
	SwitchOnce bool `yaml:"switch-once"`
	// ErrorGuards counts each plain `if err != nil { return ... }`. Nil means true.
	ErrorGuards *bool `yaml:"error-guards"`
	// Exclude has globs for files that draw no finding.
	Exclude []string `yaml:"exclude" check:"glob"`
}

// New returns the complexity analyzer.
func New(opts Options) *analysis.Analyzer {
	opts.Cyclomatic = cmp.Or(opts.Cyclomatic, DefaultCyclomatic)
	opts.Cognitive = cmp.Or(opts.Cognitive, DefaultCognitive)
	invalid := errors.Join(syntaxrule.NotNegative("complexity.cyclomatic", opts.Cyclomatic), syntaxrule.NotNegative("complexity.cognitive", opts.Cognitive))
	return syntaxrule.Rule{Name: "complexity", Exclude: opts.Exclude, Invalid: invalid, Check: opts.check}.Analyzer()
}

func (o Options) check(s syntaxrule.Scope) syntaxrule.Result {
	var found []finding.Finding
	m, calls := &meter{switchOnce: o.SwitchOnce, freeGuards: o.ErrorGuards != nil && !*o.ErrorGuards}, &callGraph{pkg: s.Package}
	for _, file := range s.Package.Files {
		if file.Test && !o.Tests || !s.Checks(file) {
			continue
		}
		for _, fn := range functions(file) {
			found = append(found, o.checkFunction(fn, m, calls)...)
		}
	}
	return syntaxrule.Result{Findings: found}
}

func (o Options) checkFunction(fn function, m *meter, calls *callGraph) []finding.Finding {
	cyclomatic, cognitive := m.measure(fn.node)
	if cyclomatic.total <= o.Cyclomatic && cognitive.total < o.Cognitive {
		return nil
	}
	// Recursion is costly to find and adds one, so it matters only from the limit up.
	if calls.recursive(fn) {
		cognitive.add(fn.node.Pos(), "recursion", 0)
	}

	h := hinter{fn: fn, cyclomatic: cyclomatic.breakdown(), cognitive: cognitive.breakdown(), freeGuards: m.freeGuards}
	raised := directive.Max(fn.file, fn.file.At(fn.node.Pos()))
	h.limits = scores{max(o.Cyclomatic, raised), max(o.Cognitive, raised)}

	var found []finding.Finding
	if cyclomatic.total > o.Cyclomatic && !fn.ignoredBy("gocyclo") {
		found = append(found, fn.finding("cyclomatic", h.cyclomatic, h.limits.cyclomatic))
	}
	if cognitive.total > o.Cognitive && !fn.ignoredBy("gocognit") {
		found = append(found, fn.finding("cognitive", h.cognitive, h.limits.cognitive))
	}
	// A score within a raised limit is a finding too, by which its directive counts as used.
	if !slices.ContainsFunc(found, func(f finding.Finding) bool { return f.Score > f.Limit }) {
		return found
	}

	hint := h.hint()
	for i := range found {
		found[i].Remedy = hint
	}
	return found
}

func (fn function) finding(metric string, b breakdown, limit int) finding.Finding {
	return finding.Finding{
		Place:   fn.file.Span(fn.node),
		Symbol:  fn.symbol,
		Metric:  metric,
		Score:   b.total(),
		Limit:   limit,
		Message: fmt.Sprintf("%s has %s complexity %d, limit %d", fn.symbol, metric, b.total(), limit),
		Related: b.related(fn),
	}
}
