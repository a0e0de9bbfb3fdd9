package reuse

import (
	"regexp"
	"slices"
	"strings"
)

// A callee is a name that early code calls, as [imports.name] spells it in a package.
type callee struct{ pkg, name string }

// A callGraph leads from names to what their declarations call. A method stands
// for all of its name, in any package.
type callGraph map[callee][]callee

// method matches the receiver in a symbol such as "(*T).M" or "T.M".
var method = regexp.MustCompile(`^.*\.`)

func newCallGraph(units []*unit, entered Entered) callGraph {
	graph := callGraph{}
	for _, u := range units {
		for file, one := range u.summary().Files {
			for symbol, calls := range one.Calls {
				if one.Bodies[symbol] != nil && !slices.Contains(entered[u.Path+"/"+file], symbol) {
					continue
				}
				from := calleeIn(u.Path, method.ReplaceAllString(symbol, "."))
				for _, name := range calls {
					graph[from] = append(graph[from], calleeIn(u.Path, name))
				}
			}
		}
	}
	return graph
}

func calleeIn(pkg, name string) callee {
	if strings.HasPrefix(name, "$") {
		return callee{name: name}
	}
	if i := strings.LastIndexByte(name, '.'); i >= 0 {
		return callee{name[:i], name[i+1:]}
	}
	return callee{pkg, name}
}

// early gives what may be seen, and the variables that are read, by code that runs
// outside of the log: the values of variables, init and TestMain.
func (t *Tree) early(units []*unit, entered Entered) (seen sight, variables []string) {
	graph := newCallGraph(units, entered)
	next := func(c callee) []callee { return graph[c] }

	var starts []callee
	for _, u := range units {
		starts = append(starts, callee{pkg: u.Path})
	}
	main := reachable([]callee{{units[0].Path, "TestMain"}}, next)

	for _, c := range reachable(slices.Concat(starts, main), next) {
		seen |= earlySights[c.pkg+"."+c.name]
		if name, ok := strings.CutPrefix(c.name, "$"); ok {
			variables = append(variables, name)
		}

		// Another module may load a config, and in TestMain it may well build a program.
		if !t.isOtherModule(c.pkg) {
			continue
		}
		seen |= seesData | seesVariables
		if slices.Contains(main, c) {
			seen |= seesModule
		}
	}
	return seen, variables
}

// isOtherModule reports whether a package is neither local nor in the standard library.
func (t *Tree) isOtherModule(importPath string) bool {
	host, _, _ := strings.Cut(importPath, "/")
	return strings.Contains(host, ".") && t.unit(unitID{Path: importPath}).dir == ""
}
