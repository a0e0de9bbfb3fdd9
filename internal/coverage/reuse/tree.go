// Package reuse tells whether anything has changed on which a package's tests
// depend, so that what they showed before still holds.
//
// The tests depend on the declarations of the packages that they link, on the
// bodies of the functions that they entered, and on the files and variables that
// they read. Source is compared by its tokens. Reads come from the log that the
// testing package keeps for Go's own cache. That log misses other programs, and
// all that happens before the first test, so where the source allows for either,
// the tests depend on the whole module.
package reuse

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/qualitygate/qualitygate/internal/sys/cachedir"

	"golang.org/x/mod/modfile"

	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
)

// A Tree is the present state of a project. It is safe for concurrent use.
type Tree struct {
	Options
	scope   *scope.Scope
	project *source.Project
	// base is the key of what all tests depend on: the toolchain, flags and modules.
	base cache.Key
	// modules has the directories of the modules that can be edited, by module path.
	modules map[string]string
	// probed has the files whose functions are known to be entered or not, by path.
	probed map[string]bool
	// settled are directories whose content the base stands for.
	settled []string

	units memo[unitID, *unit]
	// before has the inputs as they were before any test ran, and after has them since.
	before, after memo[input, state]
}

// Options say how the tests are run.
type Options struct {
	Store *cache.Cache
	Flags scope.Flags
	// Purpose sets apart results that cannot stand in for each other.
	Purpose string
	// Outputs are files that the run writes, which are no input of any test.
	Outputs []string
	// Probed says that a run knows which functions of the scope were entered.
	Probed bool
}

// toolchainSettings are the go command's variables that bear on what it builds.
var toolchainSettings = strings.Fields(`GOVERSION GOOS GOARCH GOFLAGS GOEXPERIMENT GOFIPS140 GO386 GOAMD64 GOARM GOARM64
	GOMIPS GOMIPS64 GOPPC64 GORISCV64 CGO_ENABLED CC CXX FC PKG_CONFIG CGO_CFLAGS CGO_CPPFLAGS CGO_CXXFLAGS CGO_FFLAGS CGO_LDFLAGS`)

// runtimeVariables are read by the runtime and the standard library before any log is kept.
var runtimeVariables = strings.Fields("GODEBUG GOGC GOMAXPROCS GOMEMLIMIT GORACE GOTRACEBACK TZ ZONEINFO")

// Open reads what all tests of a project depend on.
func Open(ctx context.Context, s *scope.Scope, p *source.Project, opts Options) (*Tree, error) {
	self, err := cache.Executable()
	if err != nil {
		return nil, err
	}
	places := []string{"GOROOT", "GOCACHE", "GOMODCACHE"}
	settings, err := gocmd.Command{Dir: s.Dir(p), Env: s.Env(p)}.Settings(ctx, slices.Concat(toolchainSettings, places)...)
	if err != nil {
		return nil, err
	}

	t := &Tree{Options: opts, scope: s, project: p, modules: localModules(p), probed: map[string]bool{}, settled: settings.Values(places)}
	ours, _ := cachedir.Root() // without one, nothing is stored
	t.settled = slices.DeleteFunc(append(t.settled, ours), func(dir string) bool { return !filepath.IsAbs(dir) })
	for _, f := range s.Files {
		t.probed[f.Path] = opts.Probed
	}

	hash := cache.NewHash("reuse", opts.Purpose).Key(self).Strings(settings.Values(toolchainSettings)...).Strings(opts.Flags.Words()...)
	for _, name := range runtimeVariables {
		hash.Strings(os.Getenv(name))
	}
	t.base = hash.Key(t.requirements()).Sum()
	return t, nil
}

// localModules gives the project's own modules, and the directories that replace others.
func localModules(p *source.Project) map[string]string {
	modules := map[string]string{}
	replacements := slices.Clone(p.Replacements)
	for _, m := range p.Modules {
		replacements = append(replacements, m.Replacements()...)
	}
	for _, dir := range replacements {
		text, _ := os.ReadFile(filepath.Join(dir, "go.mod")) // the go command reports one that is missing
		modules[modfile.ModulePath(text)] = dir
	}

	for _, m := range p.Modules {
		modules[m.Path] = m.Dir
	}
	return modules
}

// requirements is the key of the files that choose the versions of other modules.
func (t *Tree) requirements() cache.Key {
	paths := []string{filepath.Join(t.project.Dir, "vendor")}
	if t.project.Work != "" {
		paths = append(paths, t.project.Work)
	}
	for _, path := range slices.Sorted(maps.Keys(t.modules)) {
		paths = append(paths, filepath.Join(t.modules[path], "go.mod"), filepath.Join(t.modules[path], "go.sum"))
	}
	return t.walk(paths, func(string) bool { return true }).key
}

// dirOf gives the directory of a package that can be edited, or else "".
func (t *Tree) dirOf(importPath string) string {
	for module := importPath; ; {
		if dir, ok := t.modules[module]; ok {
			dir = filepath.Join(dir, filepath.FromSlash(strings.TrimPrefix(importPath, module)))
			if source.HasGoFiles(dir) { // if not, another module has a path that begins like this one
				return dir
			}
		}
		i := strings.LastIndexByte(module, '/')
		if i < 0 {
			return ""
		}
		module = module[:i]
	}
}

// Key names the stored result of a package's tests. It is the same in every checkout.
func (t *Tree) Key(pkg *source.Package) cache.Key {
	return cache.NewHash(pkg.ImportPath).Key(t.base).Sum()
}

// linked gives the package with its tests, and then all that they may link of the
// local modules, whatever the build constraints.
func (t *Tree) linked(pkg *source.Package) []*unit {
	units := []*unit{t.unit(unitID{pkg.ImportPath, true})}
	seen := map[string]bool{pkg.ImportPath: true}
	for i := 0; i < len(units); i++ {
		for _, path := range units[i].summary().Imports {
			if u := t.unit(unitID{Path: path}); !seen[path] && u.dir != "" {
				units = append(units, u)
			}
			seen[path] = true
		}
	}
	slices.SortFunc(units[1:], func(a, b *unit) int { return cmp.Compare(a.Path, b.Path) })
	return units
}

// A memo computes a value once for each key.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	once, _ := m.values.LoadOrStore(key, sync.OnceValue(compute))
	return once.(func() V)()
}
