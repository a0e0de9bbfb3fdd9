package rule

import (
	"fmt"
	"slices"
	"sync"

	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

var (
	staticGroups = []string{Gate, Suppression, Vet, Staticcheck, Linters, Formatters, Custom}
	// groups has the order in which rules are listed.
	groups = []string{Gate, Suppression, "coverage", "mutate", "contracts", "release", Vet, Staticcheck, Linters, Formatters, Custom}

	rules  []Rule
	byName = map[string]Rule{}
)

// Register adds a rule. It must be called before any run begins, and panics if
// the name is taken.
func Register(r Rule) {
	if _, taken := byName[r.Name]; taken {
		panic("two rules are named " + r.Name)
	}
	if r.Group == Linters || r.Group == Formatters {
		r.Linter, r.OptIn = r.Name, true
	}

	if r.Checks != nil {
		r.Checks = sync.OnceValue(r.Checks)
	}

	rank := slices.Index(groups, r.Group)
	end := len(rules)
	for end > 0 && slices.Index(groups, rules[end-1].Group) > rank {
		end--
	}
	rules = slices.Insert(rules, end, r)
	byName[r.Name] = r
}

// Rules lists all rules, group by group. The caller must not change the list.
func Rules() []Rule { return rules }

// Lookup finds a rule by its name.
func Lookup(name string) (Rule, bool) {
	r, ok := byName[name]
	return r, ok
}

// HasLinters reports whether the program links the bundled linters.
func HasLinters() bool {
	return slices.ContainsFunc(rules, func(r Rule) bool { return r.Group == Linters })
}

// Selectors lists the rules, groups and linters that --only, --skip and `skip` take.
// They also take checks.
func Selectors() []string {
	names := []string{Gate, Vet, Staticcheck, Linters, Formatters, Custom}
	for _, r := range rules {
		if !r.Static() {
			continue
		}
		names = append(names, r.Name)
		if r.Linter != "" && r.Linter != r.Name && !slices.Contains(names, r.Linter) {
			names = append(names, r.Linter)
		}
	}
	return names
}

// Selectable reports whether a name is one of Selectors, or a check.
func Selectable(name string) bool { return Named(name) != nil || slices.Contains(staticGroups, name) }

// Named gives the static rules that a name stands for: one rule, the parts of a
// linter, or the linters that have a check of that name.
func Named(name string) []Rule {
	if r, ok := byName[name]; ok && r.Static() {
		return []Rule{r}
	}
	var parts, owners []Rule
	for _, r := range rules {
		if r.Linter == name && name != "" {
			parts = append(parts, r)
		}
	}
	if parts != nil || slices.Contains(staticGroups, name) {
		return parts
	}

	// Listing a linter's checks can be costly, so it comes last.
	for _, r := range rules {
		if r.Checks != nil && slices.Contains(r.Checks(), name) {
			owners = append(owners, r)
		}
	}
	return owners
}

// IsCheck reports whether a name can only mean a check. That of a rule, a linter or
// a group always means that.
func IsCheck(name string) bool {
	named := Named(name)
	return named != nil && named[0].Name != name && named[0].Linter != name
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

// Ignorable reports whether a //qualitygate:ignore directive can have a name.
func Ignorable(name string) bool {
	return name == "coverage" || name == "branches" || name == Mutant || Named(name) != nil
}
