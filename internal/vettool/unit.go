package vettool

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint"
	"github.com/qualitygate/qualitygate/internal/lint/bundle"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A unit is a package, or its external tests, as the go command describes it.
type unit struct {
	unitchecker.Config
	pkg *source.Package
	// forced marks a dependency that reports its findings all the same.
	forced bool
	// handover is what -V=full left, or empty.
	handover handover
}

// runUnit returns only with an error.
func runUnit(path string) error {
	u := unit{handover: readHandover()}
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("cannot read what go vet asks for: %w", err)
	}
	if err := json.Unmarshal(data, &u.Config); err != nil {
		return fmt.Errorf("cannot read what go vet asks for: %w", err)
	}
	producers, err := u.handover.producers()
	if err != nil {
		return err
	}
	if u.VetxOnly && !u.mayShareKey() {
		unitchecker.Main(factsOnly(producers))
	}

	set, err := source.OpenDir(u.Dir)
	if err != nil {
		return err
	}
	u.pkg = set.Selected[0]
	if u.VetxOnly && u.hasInPackageTests() {
		unitchecker.Main(factsOnly(producers))
	}
	if u.VetxOnly {
		if err := u.forceFullRun(path, data); err != nil {
			return err
		}
	}

	a, err := u.analyzer(set, producers)
	if err == nil {
		unitchecker.Main(a) // which exits
	}
	return err
}

func factsOnly(producers []*driver.Producer) *analysis.Analyzer {
	return finishing(lint.FactsOnly(producers), func(*analysis.Pass, bundle.Outcome) {})
}

// finishing has an analyzer end with a call of finish. An error ends the process,
// since go vet caches one that an analyzer returns and passes the next time.
func finishing(b *analysis.Analyzer, finish func(*analysis.Pass, bundle.Outcome)) *analysis.Analyzer {
	a := *b
	a.FactTypes = append(a.FactTypes, new(builtForTest))
	a.Run = func(pass *analysis.Pass) (any, error) {
		outcome, err := b.Run(pass)
		if err != nil {
			fmt.Fprintln(os.Stderr, "error:", err)
			os.Exit(report.Unchecked)
		}
		markTestBuild(pass)
		finish(pass, outcome.(bundle.Outcome))
		return outcome, nil
	}
	return &a
}

// analyzer gives one that also reports the unit's share of the scan.
func (u *unit) analyzer(set *source.Set, producers []*driver.Producer) (*analysis.Analyzer, error) {
	findings, err := u.gateFindings()
	if err != nil {
		return nil, err
	}
	typed, err := engine.NewUnit(set, producers)
	if err != nil {
		return nil, err
	}
	return finishing(typed.Analyzer, func(pass *analysis.Pass, outcome bundle.Outcome) {
		if u.forced && pass.ImportPackageFact(pass.Pkg, new(builtForTest)) {
			return // the package's real unit reports
		}
		findings = append(findings, typed.Findings(u.builtNames(), outcome)...)
		finding.Sort(findings)
		emit(pass, findings)
	}), nil
}

// gateFindings gives the unit's part of the syntax rules' findings.
func (u *unit) gateFindings() ([]finding.Finding, error) {
	own := u.handover.shareOf(u.pkg)
	if own == nil {
		s, err := scanProject(u.Dir)
		if err != nil {
			return nil, err
		}
		if own = s.shares[u.Dir]; own == nil {
			return nil, fmt.Errorf("%s is not a package of its module: the go command's patterns pass over it", u.Dir)
		}
	}
	for _, f := range own.Warnings {
		f.Advisory = true // which JSON does not keep
		own.Findings = append(own.Findings, f)
	}

	owned := u.owned()
	own.Problems = slices.DeleteFunc(own.Problems, func(p finding.Problem) bool { return !owned[p.File] })
	return slices.DeleteFunc(own.Findings, func(f finding.Finding) bool { return !owned[f.File] }), own.err()
}

// builtNames gives the names of the unit's Go files. Cgo's output for x.go is x.cgo1.go.
func (u *unit) builtNames() []string {
	var names []string
	for _, path := range u.GoFiles {
		names = append(names, strings.Replace(filepath.Base(path), ".cgo1.go", ".go", 1))
	}
	return names
}

// owned gives the paths of the files whose findings this unit reports: those
// that it builds, and those that no unit does.
func (u *unit) owned() map[string]bool {
	owned := map[string]bool{}
	for _, name := range u.builtNames() {
		owned[filepath.Join(u.Dir, name)] = true
	}
	for _, path := range u.IgnoredFiles {
		owned[path] = true
	}
	if !u.mayBeOnlyUnit() {
		return owned
	}
	for _, f := range u.pkg.Files {
		owned[f.Path] = true
	}
	return owned
}

// mayBeOnlyUnit reports whether the unit is the external tests of a package of
// which perhaps nothing else is built. Those are not told of ignored files.
func (u *unit) mayBeOnlyUnit() bool {
	_, importsIt := u.ImportMap[u.pkg.ImportPath]
	return u.ImportPath == u.pkg.ImportPath+"_test" && !importsIt &&
		!slices.ContainsFunc(u.pkg.Files, func(f *source.File) bool { return f.Constraint() == nil && !external(f) })
}

func external(f *source.File) bool { return f.Test && strings.HasSuffix(f.Syntax().Name.Name, "_test") }

// emit reports findings as diagnostics, with the rule's name where go vet has no
// place for it. Any diagnostic fails go vet, so a warning is only printed.
func emit(pass *analysis.Pass, findings []finding.Finding) {
	at := finding.NewPositions(pass.Fset, pass.Files)
	for _, f := range findings {
		if f.Advisory {
			fmt.Fprintf(os.Stderr, "%s: warning: %s (%s)\n", f.Location(), f.Message, f.Rule)
			continue
		}

		d := analysis.Diagnostic{Pos: at.Pos(f.Place), Category: f.Rule, Message: fmt.Sprintf("%s (%s)", f.Message, f.Rule)}
		for _, r := range f.Related {
			d.Related = append(d.Related, analysis.RelatedInformation{Pos: at.Pos(r.Place), Message: r.Message})
		}
		if f.Edits != nil {
			fix := analysis.SuggestedFix{Message: f.Remedy}
			for _, e := range f.Edits {
				fix.TextEdits = append(fix.TextEdits, analysis.TextEdit{Pos: at.Offset(e.File, e.Start), End: at.Offset(e.File, e.End), NewText: []byte(e.Text)})
			}
			d.SuggestedFixes = []analysis.SuggestedFix{fix}
		}
		pass.Report(d)
	}
}
