package rule

import (
	"fmt"
	"slices"

	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

var (
	staticGroups = []string{Gate, Suppression, Vet, Staticcheck, Linters, Formatters}
	// groups has the order in which rules are listed.
	groups = []string{Gate, Suppression, "coverage", "contracts", "release", Vet, Staticcheck, Linters, Formatters}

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

// Selectors lists the rules and groups that --only, --skip and `skip` take.
func Selectors() []string {
	names := []string{Gate, Vet, Staticcheck}
	for _, r := range rules {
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
	for _, r := range rules {
		if r.Static() && r.Name != Suppression {
			names = append(names, r.Name)
		}
	}
	return names
}
