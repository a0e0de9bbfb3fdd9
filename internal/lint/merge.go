package lint

import (
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint/bundle"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A merger makes one list of what the driver finds on every target.
type merger struct {
	// built has, by the path of a file, the rules that ran on it for each target that builds it.
	built map[string][]map[string]bool
	found []*merged
	byID  map[findingID]*merged
	// seen counts the findings of one target that are alike.
	seen map[findingID]int
}

// A findingID tells a finding from all others of its target.
type findingID struct {
	place         finding.Place
	rule, message string
	nth           int
}

type merged struct {
	finding.Finding
	pkg *source.Package
	// ignored says that a //lint:ignore comment takes the finding out.
	ignored bool
	// times counts the targets that have it.
	times int
}

func newMerger() merger {
	return merger{built: map[string][]map[string]bool{}, byID: map[findingID]*merged{}, seen: map[findingID]int{}}
}

// nextTarget must come between the outcomes of two targets.
func (m *merger) nextTarget() { clear(m.seen) }

// add takes in the outcome for some files of a package. target is "" if there is only one.
func (m *merger) add(pkg *source.Package, names []string, outcome bundle.Outcome, target string) {
	for _, name := range names {
		path := filepath.Join(pkg.Dir, name)
		m.built[path] = append(m.built[path], outcome.Ran)
	}

	for _, d := range outcome.Diagnostics {
		f := d.In(pkg.Dir)
		f.Package = pkg.ImportPath
		id := findingID{place: f.Place, rule: f.Rule, message: f.Message}
		m.seen[id]++
		if filepath.Base(f.File) == "go.mod" {
			f.Package = pkg.Module.Path // each package of the module repeats the finding
		} else {
			id.nth = m.seen[id]
		}

		if m.byID[id] == nil {
			m.byID[id] = &merged{Finding: f, pkg: pkg, ignored: d.Ignored}
			m.found = append(m.found, m.byID[id])
		}
		m.byID[id].addTarget(target)
	}
}

func (f *merged) addTarget(target string) {
	f.times++
	if target != "" && !slices.Contains(f.Targets, target) {
		f.Targets = append(f.Targets, target)
	}
}

// findings leaves out what is unused on one target and needed on another.
func (m *merger) findings() []*merged {
	return slices.DeleteFunc(slices.Clone(m.found), func(f *merged) bool {
		return findsUnused(f.Finding) && f.times < len(m.built[f.File])
	})
}

// findsUnused is also true of an idle //lint:ignore.
func findsUnused(f finding.Finding) bool {
	r, _ := rule.Lookup(f.Rule)
	return r.FindsUnused || r.Name == rule.Suppression
}

// ran reports whether a rule was carried out on a file, on every target that builds it.
func (m *merger) ran(name, path string) bool {
	return len(m.built[path]) > 0 && !slices.ContainsFunc(m.built[path], func(ran map[string]bool) bool { return !ran[name] })
}
