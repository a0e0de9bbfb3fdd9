// Package lint is the static gate: it runs the rules that a request selects
// over the source set, and passes their findings through the directives.
package lint

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
	"github.com/qualitygate/qualitygate/internal/sys/heap"
	"github.com/qualitygate/qualitygate/internal/sys/progress"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A Request is one run of the gate.
type Request struct {
	Set *source.Set
	// Configs has the config of each selected module, by its path.
	Configs map[string]*config.Config
	// Only, Skip and Enable name rules, groups, linters and checks.
	Only, Skip, Enable []string
	// Tags are comma-separated build tags, for every target.
	Tags    string
	NoCache bool
	// Strict has warnings fail the gate.
	Strict bool
	// Syntactic leaves out the rules that need types, and has every package that
	// holds a copy report its clone. Under go vet, the units do the rest.
	Syntactic bool
	Progress  *progress.Line
}

func (req Request) config(pkg *source.Package) *config.Config { return req.Configs[pkg.Module.Config] }

// configFor gives the config of a file of pkg, with its overrides.
func (req Request) configFor(pkg *source.Package, path string) *config.Config {
	cfg := req.config(pkg)
	if !cfg.HasOverrides() {
		return cfg
	}
	return cfg.For(source.Rel(pkg.Module.Base, path))
}

// excluded reports whether the config takes a file of pkg from every rule.
func (req Request) excluded(pkg *source.Package, path string) bool {
	globs := req.config(pkg).Exclude
	return len(globs) > 0 && glob.Any(globs, source.Rel(pkg.Module.Base, path))
}

// Ran reports whether a rule was carried out on a file. A rule that needs types
// was not where the file is not built, or does not type-check.
type Ran func(rule string, f *source.File) bool

// heapPerFile is what the syntax rules allocate for a file of some 800 lines. They
// make little garbage, so a guess that is too high costs little.
const heapPerFile = 400 << 10

// Check runs the gate and fills the report, with why it could not check too.
func Check(ctx context.Context, req Request, r *report.Report) Ran {
	// The go command and the syntax rules need nothing of each other.
	typed := newTypedRun(req)
	if len(typed.wanted) == 0 {
		heap.Expect(heapPerFile * int64(len(source.Files(req.Set.Selected))))
	}
	var typing sync.WaitGroup
	typing.Go(func() { typed.run(ctx) })
	req.Progress.Set("reading %s", spelling.Count(len(req.Set.Selected), "package"))
	gate := runGateRules(req)
	directives := readDirectives(req, source.Files(req.Set.Selected))
	typing.Wait()

	ran := func(name string, f *source.File) bool {
		if known, _ := rule.Lookup(name); known.Needs == rule.Module {
			return req.runsOn(known, f) && f.Err() == nil
		}
		return typed.ran(name, f)
	}
	// In this order, since nolintlint must not credit a comment that only our own rules need.
	r.Findings = typed.suppress(directives)
	r.Findings = slices.Concat(r.Findings, directives.Filter(gate.findings),
		malformedDirectives(req, source.Files(req.Set.Selected)), unusedDirectives(req, directives, ran), overCap(req))
	req.markWarnings(r.Findings)
	if !req.Syntactic {
		r.Findings = firstOfEachGroup(r.Findings)
	}
	r.Summary.Suppressed, r.Summary.Documented = directives.Suppressed+typed.ignored, gate.documented
	r.AddError(errors.Join(gate.errs...))
	addProblems(req, r, finding.Problems(errors.Join(typed.errs...)))
	summarize(req, r, typed)
	return ran
}

// firstOfEachGroup reports a fact that several packages see only once.
func firstOfEachGroup(findings []finding.Finding) []finding.Finding {
	finding.Sort(findings)
	seen := map[string]bool{}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		repeat := seen[f.Group]
		seen[f.Group] = f.Group != ""
		return repeat
	})
}

// addProblems reports the files that do not parse, and the go command's and the
// type checker's problems in the other files.
func addProblems(req Request, r *report.Report, typed []finding.Problem) {
	broken := map[string]bool{}
	for _, f := range source.Files(req.Set.Selected) {
		if f.Err() != nil && !req.excluded(f.Package, f.Path) {
			r.AddError(f.Err())
			broken[f.Path] = true
		}
	}
	r.Problems = append(r.Problems, slices.DeleteFunc(typed, func(p finding.Problem) bool { return broken[p.File] })...)
}
