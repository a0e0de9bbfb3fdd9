package driver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// An Output is what came of one analyzer on one package.
type Output struct {
	Result      any
	Diagnostics []analysis.Diagnostic

	facts map[factKey]analysis.Fact
	reach reach
	err   error
}

// A reach says how much an output depends on, and so under which key it can be kept.
type reach int

const (
	// reachPackage is the package's files, and its imports' types and facts.
	reachPackage reach = iota
	// reachImports is also the text of all that it imports.
	reachImports
	// reachUnknown is also a file that is in no key.
	reachUnknown
)

// errSkipped marks an analyzer that did not run, for a reason that is reported
// where it arose.
var errSkipped = errors.New("skipped")

// A runner runs analyzers on one package, each at most once.
type runner struct {
	ctx         context.Context
	base        analysis.Pass
	substitutes Substitutes
	// keyed reports whether a file is part of the package's cache key.
	keyed func(path string) bool

	// imports, producers and failed are set only with types. failed has the
	// producers that failed on a dependency.
	imports   factSource
	producers map[*analysis.Analyzer]*Producer
	failed    map[*analysis.Analyzer]bool
	objects   *objectIndex

	mu      sync.Mutex
	outputs map[*analysis.Analyzer]func() *Output
}

func newRunner(ctx context.Context, base analysis.Pass, substitutes Substitutes) *runner {
	return &runner{
		ctx: ctx, base: base, substitutes: substitutes, keyed: func(string) bool { return true },
		producers: map[*analysis.Analyzer]*Producer{}, failed: map[*analysis.Analyzer]bool{},
		objects: newObjectIndex(base.Pkg, base.TypesInfo), outputs: map[*analysis.Analyzer]func() *Output{},
	}
}

// syntaxOnly makes a pass fit for the checks that need no types. They get none
// even if some are at hand, so that what they find does not depend on what else runs.
func syntaxOnly(pass analysis.Pass, path string) analysis.Pass {
	pass.Pkg, pass.TypesInfo = types.NewPackage(path, pass.Files[0].Name.Name), nil
	pass.TypesSizes = types.SizesFor("gc", "amd64") // the result serves every platform
	return pass
}

// prepare tells the runner of all producers that may run. It runs those that are
// not shallow, one by one: to list all facts they may decode more packages,
// which adds to scopes that other analyzers would be reading.
func (r *runner) prepare(producers []*Producer, checks []*Check, failed func(*Producer) bool) {
	all := slices.Clone(producers)
	for _, p := range producers {
		all = append(all, p.Upstream...)
	}
	for _, c := range checks {
		all = append(all, c.Producers...)
	}
	for _, p := range all {
		r.producers[p.Analyzer], r.failed[p.Analyzer] = p, failed(p)
	}

	for _, p := range all {
		if !p.Shallow {
			r.output(p.Analyzer)
		}
	}
}

// produce runs a producer, and encodes the facts that importers can use.
func (r *runner) produce(p *Producer) (*Output, []byte, error) {
	out := r.output(p.Analyzer)
	if out.err != nil {
		return out, nil, out.err
	}
	data, err := encodeFacts(p, r.objects.exportable(p, out.facts))
	if err != nil {
		return out, nil, fmt.Errorf("analyzer %s has a fact about package %s that cannot be stored: %w", p.Analyzer.Name, r.base.Pkg.Path(), err)
	}
	return out, data, nil
}

// A checkOutput is what came of a check. With errors there may still be data.
type checkOutput struct {
	data  []byte
	reach reach
	errs  []error
}

// checkAll uses all cores, which a large package at the end of a run would
// otherwise leave idle.
func (r *runner) checkAll(checks []*Check) []checkOutput { return parallel.Map(checks, r.check) }

// sourcePosition matches a file and line in a message.
var sourcePosition = regexp.MustCompile(`\.go:\d`)

func (r *runner) check(c *Check) (out checkOutput) {
	outputs := make([]Output, len(c.Analyzers))
	for i, a := range c.Analyzers {
		outputs[i] = *r.output(a)
		out.reach = max(out.reach, outputs[i].reach)
		if outputs[i].err != nil {
			out.errs = append(out.errs, outputs[i].err)
		}
	}

	if result := c.Collect(&r.base, outputs); result != nil {
		var err error
		if out.data, err = json.Marshal(result); err != nil {
			out.errs = append(out.errs, err)
		}
	}
	// A message that names a line of an import is out of date when that line moves.
	if c.ReadsImports || c.Typed && sourcePosition.Match(out.data) {
		out.reach = max(out.reach, reachImports)
	}
	return out
}

// output runs an analyzer once, after those that it requires.
func (r *runner) output(a *analysis.Analyzer) *Output {
	r.mu.Lock()
	once := r.outputs[a]
	if once == nil {
		once = sync.OnceValue(func() *Output {
			out := &Output{facts: map[factKey]analysis.Fact{}}
			out.err = r.run(a, out)
			return out
		})
		r.outputs[a] = once
	}
	r.mu.Unlock()
	return once()
}

func (r *runner) run(a *analysis.Analyzer, out *Output) (err error) {
	if r.ctx.Err() != nil || r.failed[a] || r.base.TypeErrors != nil && !a.RunDespiteErrors {
		return errSkipped
	}

	pass := r.base
	pass.Analyzer, pass.ResultOf = a, make(map[*analysis.Analyzer]any, len(a.Requires))
	for _, required := range a.Requires {
		earlier := r.output(required)
		if earlier.err != nil {
			return earlier.err
		}
		pass.ResultOf[required], out.reach = earlier.Result, max(out.reach, earlier.reach)
	}

	// Some analyzers report and read from goroutines of their own.
	var mu sync.Mutex
	pass.Report = func(d analysis.Diagnostic) {
		mu.Lock()
		defer mu.Unlock()
		out.Diagnostics = append(out.Diagnostics, d)
	}
	pass.ReadFile = func(path string) ([]byte, error) {
		mu.Lock()
		defer mu.Unlock()
		if !r.keyed(path) {
			out.reach = reachUnknown
		}
		text, err := r.base.ReadFile(path)
		return slices.Clone(text), err // the snapshot's bytes are shared
	}
	facts := &factView{runner: r, producer: r.producers[a], out: out}
	facts.serve(&pass)

	run := a.Run
	if substitute := r.substitutes[a]; substitute != nil {
		run = substitute
	}
	defer parallel.Recover(&err, "analyzer "+a.Name, pass.Pkg.Path())
	out.Result, err = run(&pass)
	if err == nil {
		err = facts.err
	}
	if err != nil {
		return fmt.Errorf("analyzer %s failed on package %s: %w", a.Name, pass.Pkg.Path(), err)
	}
	return nil
}
