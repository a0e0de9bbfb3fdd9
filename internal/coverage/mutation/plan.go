package mutation

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/qualitygate/qualitygate/internal/coverage/mutation/mutant"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/finding/directive"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A Focus narrows a run to some of the mutants. Its zero value takes all.
type Focus struct {
	// Files, if set, picks the files.
	Files func(*source.File) bool
	// Lines, if set, has the changed lines of each file, by path.
	Lines map[string]map[int]bool
}

// Takes reports whether the focus can have mutants in a file.
func (f Focus) Takes(file *source.File) bool {
	return (f.Files == nil || f.Files(file)) && (f.Lines == nil || len(f.Lines[file.Path]) > 0)
}

func (f Focus) has(m *mutant.Mutant) bool {
	if !f.Takes(m.File) {
		return false
	}
	for at := m.Place(); at.Line <= at.EndLine; at.Line++ {
		if f.Lines == nil || f.Lines[m.File.Path][at.Line] {
			return true
		}
	}
	return false
}

// A Plan is the mutants that a run is about.
type Plan struct {
	Scope *scope.Scope
	Build *scope.Build
	// Mutants are in the order of their files. Others has the IDs of the rest in their packages.
	Mutants []*mutant.Mutant
	Others  map[string]bool
	// Ignored has those that a directive names.
	Ignored  map[*mutant.Mutant]bool
	Warnings []string
}

// NewPlan finds the mutants of the files that are built under the flags.
func NewPlan(ctx context.Context, s *scope.Scope, flags scope.Flags, focus Focus) (*Plan, error) {
	var mu sync.Mutex
	var all []*mutant.Mutant
	var files []*source.File
	build, err := s.BuildWith(ctx, flags, func(_ *source.Package, built []*scope.File, check scope.Checker) {
		var pkg mutant.Package
		for _, f := range built {
			pkg.Files = append(pkg.Files, f.File)
		}
		if !slices.ContainsFunc(pkg.Files, focus.Takes) {
			return
		}

		pkg.Types, pkg.Info = check()
		found := mutant.Find(pkg)
		mu.Lock()
		defer mu.Unlock()
		all, files = append(all, found...), append(files, pkg.Files...)
	})
	if err != nil {
		return nil, err
	}

	slices.SortStableFunc(all, func(a, b *mutant.Mutant) int { return cmp.Compare(a.File.Path, b.File.Path) })
	slices.SortFunc(files, func(a, b *source.File) int { return cmp.Compare(a.Path, b.Path) })
	p := &Plan{Scope: s, Build: build, Others: map[string]bool{}, Ignored: map[*mutant.Mutant]bool{}}
	p.applyDirectives(files, all)
	for _, m := range all {
		if focus.has(m) {
			p.Mutants = append(p.Mutants, m)
		} else {
			p.Others[m.ID] = true
		}
	}
	return p, nil
}

// applyDirectives keeps mutants from being tried at all, so a directive also serves for code
// that is too dangerous to break.
func (p *Plan) applyDirectives(files []*source.File, mutants []*mutant.Mutant) {
	ledger := directive.NewLedger(files)
	for _, m := range mutants {
		for _, d := range directive.Parse(m.File) {
			if d.Names(rule.Mutant) && d.Covers(m.Place()) {
				ledger.Use(d, rule.Mutant)
				p.Ignored[m] = true
			}
		}
	}

	warn := func(file string, line int, text string) {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s:%d: %s", source.Rel(p.Scope.Set.Dir, file), line, text))
	}
	for _, fault := range ledger.Malformed(func(d *directive.Directive) bool { return slices.Contains(d.Rules, rule.Mutant) }) {
		warn(fault.File, fault.Line, fault.Message+": "+fault.Remedy)
	}
	for _, fault := range ledger.Unused(func(name string, _ *source.File) bool { return name == rule.Mutant }) {
		warn(fault.File, fault.Line, "the directive is about code that has no mutants")
	}
}

// Only narrows the plan to the mutant with an ID.
func (p *Plan) Only(id string) error {
	p.Mutants = slices.DeleteFunc(p.Mutants, func(m *mutant.Mutant) bool { return m.ID != id })
	if len(p.Mutants) == 0 {
		return fmt.Errorf("--id: these packages have no mutant %q: its code or its function's name may have changed", id)
	}
	return nil
}

// Share narrows the plan to a shard. Neighbours stay together, so a job builds few packages.
func (p *Plan) Share(shard record.Shard) {
	n := len(p.Mutants)
	p.Mutants = p.Mutants[n*(shard.Index-1)/shard.Count : n*shard.Index/shard.Count]
}

// Due gives the mutants that no directive names.
func (p *Plan) Due() []*mutant.Mutant {
	return slices.DeleteFunc(slices.Clone(p.Mutants), func(m *mutant.Mutant) bool { return p.Ignored[m] })
}
