package orphan

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/analyzers/internal/cycle"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/source/lexical"
)

// outside stands in the graph of names for all users that are needed in any case.
const outside = ""

var kinds = map[token.Token]string{token.FUNC: "function", token.TYPE: "type", token.CONST: "constant", token.VAR: "variable"}

// orphanNames reports the exported names of some files. It leaves unexported names
// to staticcheck's U1000, which has types.
func (p livePackage) orphanNames(files []*source.File) []finding.Finding {
	if p.open {
		return nil
	}
	var suspects []declaration
	for _, file := range files {
		suspects = append(suspects, slices.DeleteFunc(declarations(file), func(d declaration) bool { return !d.exported() || p.usedOutside(d) })...)
	}
	if len(suspects) == 0 {
		return nil
	}

	g := p.newNameGraph()
	cycles := cycle.NewFinder(g.edges)
	var found []finding.Finding
	for _, d := range suspects {
		if c := cycles.Component(d.ident.Name); c.Closed {
			found = append(found, p.orphanName(d, g.users[d.ident.Name] != nil, c.Nodes))
		}
	}
	return found
}

// orphanName reports a declaration, which is one of the names in a cycle.
func (p livePackage) orphanName(d declaration, used bool, together []string) finding.Finding {
	subject := "exported " + kinds[d.kind] + " " + d.ident.Name
	f := finding.Finding{
		Place:   d.file.At(d.ident.Pos()),
		Symbol:  d.ident.Name,
		Metric:  "name",
		Message: subject + " is never used",
		Remedy:  "delete it: no other module can import this package",
	}
	if p.Importable() {
		f.Remedy = "delete it, or list its directory under orphan.roots"
	}
	if used {
		f.Message, f.Remedy = subject+usedOnlyWith(d.ident.Name, together), "delete them together"
	}
	return f
}

// usedOnlyWith ends the message about one of the names in a cycle.
func usedOnlyWith(own string, names []string) string {
	const shown = 3
	others := slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool { return name == own })
	list := strings.Join(others[:min(shown, len(others))], ", ")
	if len(others) > shown {
		list += fmt.Sprintf(" and %d more", len(others)-shown)
	}
	return " is used only together with " + list + ", which nothing else uses"
}

// A nameGraph has the users of a package's names. Build-tag twins are one name,
// and a method is part of its type.
type nameGraph struct {
	declared map[string]declaration
	users    map[string][]string
	// nextInGroup links the constants of each group in a ring, since one keeps all alive.
	nextInGroup map[string][]string
}

func (g *nameGraph) edges(name string) []string {
	return slices.Concat(g.users[name], g.nextInGroup[name])
}

func (p livePackage) newNameGraph() *nameGraph {
	g := &nameGraph{map[string]declaration{}, map[string][]string{}, map[string][]string{}}
	for _, file := range p.own {
		for _, group := range groups(declarations(file)) {
			g.declare(group)
		}
	}
	for name, d := range g.declared {
		if p.usedOutside(d) {
			g.users[name] = append(g.users[name], outside)
		}
	}

	for _, file := range p.own {
		if slices.Contains(p.checked, file) {
			g.addUsesByDeclaration(file)
			continue
		}
		// What cannot be reported is not dead, and neither is what it uses.
		for ref, how := range p.graph.files[file].uses() {
			if ref.qualifier == "" {
				g.addUse(ref.name, how, outside)
			}
		}
	}
	return g
}

func (g *nameGraph) declare(group []declaration) {
	group = slices.DeleteFunc(group, declaration.anonymous)
	for i, d := range group {
		name := d.ident.Name
		// Of twins, the one that more kinds of use can mean counts.
		if twin, ok := g.declared[name]; !ok || !twin.usedBy(asKey) && !twin.pinned {
			g.declared[name] = d
		}
		g.nextInGroup[name] = append(g.nextInGroup[name], group[(i+1)%len(group)].ident.Name)
	}
}

func (g *nameGraph) addUsesByDeclaration(file *source.File) {
	for _, part := range parts(file) {
		users := part.names
		// The methods of an alias belong to another type.
		if part.method && g.declared[users[0]].alias {
			users = []string{outside}
		}
		lexical.Free(part.node, func(use lexical.Use) {
			for _, user := range users {
				g.addUse(use.Ident.Name, mannerOf(use), user)
			}
		})
	}
}

func (g *nameGraph) addUse(name string, how manner, user string) {
	if d, ok := g.declared[name]; ok && d.usedBy(how) && user != name {
		g.users[name] = append(g.users[name], user)
	}
}
