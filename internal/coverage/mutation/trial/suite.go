package trial

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/measure"
	"github.com/qualitygate/qualitygate/internal/coverage/mutation/mutant"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/reuse"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
	"github.com/qualitygate/qualitygate/internal/sys/testexec"
)

// A suite is the tests of one package.
type suite struct {
	*source.Package
	// tree is nil if the verdicts are not to be kept.
	tree  *reuse.Tree
	entry entry
	// imports has all that the test binary links. It is nil until that is known.
	imports []string
	ran     bool

	// These are set while the suite's batch is under way.
	binary testexec.Binary
	// setup is a run of no test, and parts have one each.
	whole, setup *selection
	parts        []*selection
}

// An entry is what a suite's tests have shown, as the cache has it.
type entry struct {
	Dependencies *reuse.Dependencies
	// Digests say which mutants had a switch. Those that have no outcome were not reached.
	Digests  map[string]string
	Outcomes map[string]outcome
	// Idle has the tests that kill nothing, if Searched is set.
	Idle     []string
	Searched bool
}

// An outcome is that of a mutant that the tests reach. It has no status until it is tried.
type outcome struct {
	Status Status   `json:",omitempty"`
	Tests  []string `json:",omitempty"`
}

func (s *suite) tests(names []string) []record.Test {
	var tests []record.Test
	for _, name := range names {
		tests = append(tests, record.NewTest(s.ImportPath, name))
	}
	return tests
}

func digestsOf(mutants []*mutant.Mutant) map[string]string {
	digests := map[string]string{}
	for _, m := range mutants {
		path := m.File.Package.ImportPath
		digests[path] = fmt.Sprintf("%.8x", sha256.Sum256([]byte(digests[path]+m.ID)))
	}
	return digests
}

// recall lists the suites, each with what the cache has that still holds.
func (r *runner) recall(ctx context.Context) error {
	for _, p := range r.scope.Set.Projects {
		tree, err := r.openTree(ctx, p)
		if err != nil {
			return err
		}

		for _, pkg := range r.scope.Set.SelectedIn(p) {
			if !r.Build.Listed[pkg] || !measure.HasTests(pkg) {
				continue
			}
			s := &suite{Package: pkg}
			if !r.Always(pkg) {
				s.tree = tree
			}
			r.suites = append(r.suites, s)
		}
	}

	slices.SortFunc(r.suites, func(a, b *suite) int { return cmp.Compare(a.ImportPath, b.ImportPath) })
	parallel.Each(r.suites, (*suite).load)
	return nil
}

// openTree gives nil if verdicts cannot be reused.
func (r *runner) openTree(ctx context.Context, p *source.Project) (*reuse.Tree, error) {
	if r.scope.NoCache || reuse.Obstacle(r.Build, r.Flags) != "" {
		return nil, nil
	}

	store, err := cache.Open()
	if err != nil {
		return nil, err
	}
	// A mutant can lead into any function, so the tests depend on every body that they link.
	purpose := fmt.Sprint("mutation ", r.MaxMemory, r.Keep, r.Thorough)
	return reuse.Open(ctx, r.scope, p, reuse.Options{Store: store, Flags: r.Flags, Purpose: purpose, Outputs: r.Outputs})
}

func (s *suite) load() {
	if s.tree == nil {
		return
	}

	var stored entry
	text, _ := s.tree.Store.Get(s.tree.Key(s.Package))
	if json.Unmarshal(text, &stored) == nil && stored.Dependencies != nil && s.tree.Compare(stored.Dependencies).Reason == "" {
		s.entry = stored
	}
}

func (s *suite) store() {
	if s.tree != nil {
		text, _ := json.Marshal(s.entry) // text and numbers always encode
		s.tree.Store.Put(s.tree.Key(s.Package), text)
	}
}

// live gives the indexes of the mutants that no suite has killed.
func (r *runner) live() []int {
	killed := map[string]bool{}
	for _, s := range r.suites {
		for id, o := range s.entry.Outcomes {
			if o.Status == Killed {
				killed[id] = true
			}
		}
	}

	var live []int
	for i, m := range r.Mutants {
		if !killed[m.ID] {
			live = append(live, i)
		}
	}
	return live
}

// due gives those of some suites that have something left to show.
func (r *runner) due(suites []*suite) []*suite {
	live := r.live()
	return slices.DeleteFunc(slices.Clone(suites), func(s *suite) bool {
		// unknown has the packages of whose mutants the suite may reach some that its entry lacks.
		unknown := map[string]bool{}
		for path, digest := range r.digests {
			if s.entry.Digests[path] != digest && s.mayRun(path) {
				unknown[path] = true
			}
		}
		if r.FindIdle && (len(unknown) > 0 || !s.entry.Searched && s.entry.Outcomes != nil) {
			return false
		}

		return !slices.ContainsFunc(live, func(i int) bool {
			o, reached := s.entry.Outcomes[r.Mutants[i].ID]
			return o.Status == "" && (reached || unknown[r.Mutants[i].File.Package.ImportPath])
		})
	})
}

// mayRun reports whether the tests may run the code of a package, themselves or in a child.
func (s *suite) mayRun(importPath string) bool {
	if s.entry.Dependencies != nil {
		return s.entry.Dependencies.MayRun(importPath)
	}
	return s.imports == nil || slices.Contains(s.imports, importPath) || slices.Contains(s.imports, "os/exec")
}

// readImports asks what the suites link, and sorts them by it.
func (r *runner) readImports(ctx context.Context, p *source.Project, suites []*suite) error {
	if len(suites) < 2 {
		return nil
	}

	imports := map[string][]string{}
	flags := r.scope.Loading(r.Flags).Words()
	for _, paths := range gocmd.Batches(importPaths(suites), flags) {
		args := slices.Concat([]string{"list", "-e", "-test", "-buildvcs=false", "-f", `{{or .ForTest .ImportPath}} {{.ImportPath}} {{join .Deps " "}}`}, flags, paths)
		out, err := gocmd.Command{Dir: r.scope.Dir(p), Env: r.scope.Env(p)}.Output(ctx, args...)
		if err != nil {
			return err
		}
		for line := range strings.Lines(string(out)) {
			words := strings.Fields(line)
			imports[words[0]] = append(imports[words[0]], words[1:]...)
		}
	}

	for _, s := range suites {
		// The generated main package is left out, as it always links os/exec.
		s.imports = slices.Compact(slices.Sorted(slices.Values(imports[s.ImportPath])))
	}
	rank := func(s *suite) int {
		if r.digests[s.ImportPath] == "" {
			return 1 << 30
		}
		return len(s.imports)
	}
	slices.SortStableFunc(suites, func(a, b *suite) int { return rank(a) - rank(b) })
	return nil
}

func importPaths(suites []*suite) []string {
	var paths []string
	for _, s := range suites {
		paths = append(paths, s.ImportPath)
	}
	return paths
}
