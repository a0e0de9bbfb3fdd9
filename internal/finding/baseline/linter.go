package baseline

import (
	"slices"

	"github.com/qualitygate/qualitygate/internal/rule"
)

// A run writes the entry for a linter's check as gosec/G402, or as printf for a
// check that is a rule of ours. A person may also write G402 or govet/printf, and
// gosec or govet for any one finding of that linter.

// spelledAsByRun gives the rule and metric that a run would have written.
func spelledAsByRun(name, metric string) (string, string) {
	if _, ok := rule.Lookup(name); ok {
		return name, metric
	}
	if part, ok := rule.Lookup(metric); ok && part.Linter == name {
		return metric, ""
	}

	named := rule.Named(name)
	switch {
	case len(named) != 1 || metric != "":
		return name, metric
	case rule.IsCheck(name):
		return named[0].Name, name
	}
	return named[0].Name, ""
}

// anyCheck gives the key that accepts a finding of k's linter, whatever its check
// and declaration.
func (k Key) anyCheck() Key {
	if r, _ := rule.Lookup(k.Rule); r.Linter != "" {
		k.Rule, k.Metric = r.Linter, ""
	}
	return k.anyDecl()
}

// byRule makes a function that also answers for the key of a linter which is
// several rules. It asks about all of those that run by default.
func byRule(checked func(Key) bool) func(Key) bool {
	return func(k Key) bool {
		if _, ok := rule.Lookup(k.Rule); ok {
			return checked(k)
		}
		parts := slices.DeleteFunc(rule.Named(k.Rule), func(r rule.Rule) bool { return r.OptIn })
		return len(parts) > 0 && !slices.ContainsFunc(parts, func(r rule.Rule) bool {
			k.Rule = r.Name
			return !checked(k)
		})
	}
}
