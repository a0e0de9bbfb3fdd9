package driver

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// A graph is the packages asked for and all that they import.
type graph struct {
	// nodes has dependencies before their importers.
	nodes []*node
	byID  map[string]*node
}

// A node is a package, or a package with its in-package tests.
type node struct {
	*listed
	// path is the import path, without the suffix that marks a test variant.
	path string
	// root is set on the nodes that are to give a unit.
	root *source.Package
	// own is set for the project's code, as opposed to its dependencies.
	own *source.Package
	// seesC says that it or an import uses cgo, outside of the standard library.
	seesC bool
	// imports is keyed by the path as the source spells it.
	imports map[string]*node
	// underTest, on an external test, is the package with its in-package tests.
	underTest       *node
	deps, importers []*node
	linking         bool

	// checks are to run on it. If typed is set it must be type-checked, and give
	// the facts of the producers.
	checks    []*Check
	typed     bool
	producers []*Producer

	// The rest is set by the time that importers run.

	// key hashes all that its types depend on, types its export data, and
	// deepText its files and those of all below it.
	key, types, deepText cache.Key
	// facts has a table for each producer, by its key.
	facts map[cache.Key]*factTable
	// exported says that importers can be type-checked, and sound that it and all
	// below it did load.
	exported, sound bool
	results         []Result
	err             error

	loadOnce sync.Once
	payload  *payload
}

// A linker turns go list's output into a graph.
type linker struct {
	*graph
	listed map[string]*listed
	own    map[string]*source.Package
}

func (r *run) newGraph(packages []*listed) *graph {
	l := linker{&graph{byID: map[string]*node{}}, map[string]*listed{}, map[string]*source.Package{}}
	for _, p := range packages {
		l.listed[p.ImportPath] = p
		// What only an external test imports may be listed only as that test's copy.
		if path, _, _ := strings.Cut(p.ImportPath, " ["); l.listed[path] == nil {
			plain := *p
			plain.ImportPath, l.listed[path] = path, &plain
		}
	}
	if !r.declarationsOnly {
		for _, p := range r.project.Packages() {
			l.own[p.ImportPath] = p
		}
	}
	for _, path := range r.imports {
		l.link(path).require(true, nil)
	}
	for i, checks := range parallel.Map(r.Packages, r.Checks) {
		l.addRoot(r, r.Packages[i], checks)
	}
	for _, n := range slices.Backward(l.nodes) {
		for _, dep := range n.deps {
			dep.require(n.typed, n.producers)
		}
	}
	return l.graph
}

// require adds to what is wanted of a node, which may be nil.
func (n *node) require(typed bool, producers []*Producer) {
	if n == nil {
		return
	}
	n.typed = n.typed || typed
	for _, p := range producers {
		n.producers = AddProducer(n.producers, p)
	}
}

func (l linker) addRoot(r *run, pkg *source.Package, checks []*Check) {
	path := pkg.ImportPath
	variant := " [" + path + ".test]"
	plain := l.listed[path]
	if plain == nil {
		plain = l.refused(r, pkg)
	}
	if plain.unbuilt() {
		return
	}

	// The package by itself is checked too: its tests may declare what it lacks.
	if len(plain.GoFiles)+len(plain.CgoFiles) > 0 || plain.Error != nil {
		l.link(plain.ImportPath).require(slices.ContainsFunc(checks, func(c *Check) bool { return c.Typed }), nil)
	}
	for _, unit := range []*node{cmp.Or(l.link(path+variant), l.byID[plain.ImportPath]), l.link(path + "_test" + variant)} {
		if unit == nil {
			continue
		}
		unit.root, unit.checks, unit.results = pkg, checks, make([]Result, len(checks))
		for _, c := range checks {
			unit.require(c.Typed, c.Producers)
		}
	}

	// Only the tests' main package tells of a test with the wrong signature. Its
	// errors that have a position are syntax errors, which we find ourselves.
	if main := l.listed[path+".test"]; main != nil && main.Error != nil && main.Error.Pos == "" {
		l.nodes = append(l.nodes, &node{listed: main, path: path, typed: true})
	}
}

// refused finds the error for a directory that go list gave no import path.
func (l linker) refused(r *run, pkg *source.Package) *listed {
	dir := r.pattern(pkg)
	l.listed[dir] = cmp.Or(l.listed[dir], l.listed[strings.TrimSuffix(dir, "/.")],
		&listed{ImportPath: dir, Error: &struct{ Pos, Err string }{Err: "the go command does not know it as " + pkg.ImportPath + "; is GO111MODULE off?"}})
	return l.listed[dir]
}

// unbuilt reports whether the package's only fault is that none of its files is
// for this platform and these tags.
func (p *listed) unbuilt() bool {
	return p.Error != nil && strings.HasPrefix(p.Error.Err, "build constraints exclude all Go files")
}

// link gives the node with the ID, after linking its imports, or nil.
func (l linker) link(id string) *node {
	p := l.listed[id]
	if n := l.byID[id]; n != nil || p == nil {
		return n
	}
	path, variant, _ := strings.Cut(id, " [")
	tested := strings.TrimSuffix(variant, ".test]")
	n := &node{listed: p, path: path, own: l.own[cmp.Or(tested, path)], imports: map[string]*node{}, linking: true}
	l.byID[id] = n
	if variant != "" && path != tested {
		n.underTest = l.link(tested + " [" + variant)
		n.depend(n.underTest)
	}
	for _, spelled := range p.importPaths() {
		target, _, _ := strings.Cut(cmp.Or(p.ImportMap[spelled], spelled), " [")
		dep := n.underTest
		if dep == nil || target != tested {
			dep = l.link(target)
		}
		if n.depend(dep) {
			n.imports[spelled] = dep
		}
	}
	n.linking = false
	n.seesC = !p.Standard && p.usesCgo() || slices.ContainsFunc(n.deps, func(dep *node) bool { return dep.seesC })
	l.nodes = append(l.nodes, n)
	return n
}

// importPaths gives the imports as the source, and cgo's output, spell them.
func (p *listed) importPaths() []string {
	paths := slices.Clone(p.Imports)
	for spelled, id := range p.ImportMap {
		paths = append(slices.DeleteFunc(paths, func(path string) bool { return path == id }), spelled)
	}
	if p.usesCgo() {
		paths = append(paths, "runtime/cgo", "syscall")
	}
	return slices.DeleteFunc(distinct(paths), func(path string) bool { return path == "C" || path == "unsafe" })
}

func (p *listed) usesCgo() bool { return len(p.CgoFiles)+len(p.SwigFiles)+len(p.SwigCXXFiles) > 0 }

// depend adds an edge, unless it would close a cycle, of which go list tells.
func (n *node) depend(dep *node) bool {
	if dep == nil || dep.linking {
		return false
	}
	if !slices.Contains(n.deps, dep) {
		n.deps, dep.importers = append(n.deps, dep), append(dep.importers, n)
	}
	return true
}

// below gives all that the nodes import, directly or not.
func below(roots ...*node) []*node {
	queue := slices.Clone(roots)
	seen := map[*node]bool{}
	for i := 0; i < len(queue); i++ {
		for _, dep := range queue[i].deps {
			if !seen[dep] {
				seen[dep] = true
				queue = append(queue, dep)
			}
		}
	}
	return queue[len(roots):]
}

var position = regexp.MustCompile(`^(.+?):(\d+)(?::(\d+))?$`)

// listError places what go list found wrong with the package.
func (r *run) listError(n *node) error {
	whole := strings.TrimSpace(n.Error.Err)
	pos, message := n.Error.Pos, whole
	if pos == "" {
		pos, message, _ = strings.Cut(whole, ": ")
	}
	m := position.FindStringSubmatch(pos)
	if m == nil {
		return fmt.Errorf("%s: %s", n.path, whole)
	}
	place := finding.Place{File: source.Abs(r.project.Dir, m[1])}
	place.Line, _ = strconv.Atoi(m[2])
	place.Column, _ = strconv.Atoi(m[3])
	return finding.Problem{Place: place, Message: message}
}

// releaseName matches the version of a toolchain whose library is known by it.
var releaseName = regexp.MustCompile(`^go[\d.]+(rc\d+)?([- ]X:\S+)?$`)

// version identifies a package's content where that cannot change: in a released
// toolchain or the module cache. It is "" for files that must be read to know them.
func (r *run) version(p *listed) string {
	if p.Standard && !source.Within(r.env["GOROOT"], r.project.Dir) {
		return releaseName.FindString(r.env["GOVERSION"])
	}
	if p.Module == nil || !source.Within(r.env["GOMODCACHE"], p.Dir) {
		return ""
	}
	if m := cmp.Or(p.Module.Replace, p.Module); m.Version != "" {
		return m.Path + "@" + m.Version + " " + m.Sum
	}
	return ""
}
