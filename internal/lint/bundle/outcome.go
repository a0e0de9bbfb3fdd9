package bundle

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/finding"
)

// An Outcome is what the rules found in a package or in its external tests.
type Outcome struct {
	Diagnostics []Diagnostic
	// Ran has the names of the rules that saw all that they need, and did not fail.
	Ran map[string]bool
}

// A Diagnostic is a finding as it is stored. Its files are relative to the
// package, so that it holds in any checkout.
type Diagnostic struct {
	finding.Finding
	// End and Fixes are those of the finding, whose own JSON leaves them out.
	End   finding.Place `json:"end,omitzero"`
	Fixes []finding.Fix `json:"fixes,omitempty"`
	// Ignored says that a //lint:ignore comment takes the finding out.
	Ignored bool `json:"-"`
}

// Outcome reads the results of the plan's checks.
func (p *Plan) Outcome(results []driver.Result) (Outcome, error) {
	out := Outcome{Ran: map[string]bool{}}
	for _, r := range p.rules {
		out.Ran[r.Name] = true
	}

	for i, r := range p.rules {
		// A rule stands here once for each of its settings, and all must have run.
		if !results[i].Complete {
			out.Ran[r.Name] = false
		}

		var found []Diagnostic
		if err := decode(results[i], &found); err != nil {
			return Outcome{}, err
		}
		if r.Keeps != nil {
			found = slices.DeleteFunc(found, func(d Diagnostic) bool { return !r.Keeps(d.File) })
		}
		out.Diagnostics = append(out.Diagnostics, found...)
	}

	for _, result := range results[len(p.rules):] {
		var comments []lintComment
		if err := decode(result, &comments); err != nil {
			return Outcome{}, err
		}
		out.applyLintComments(comments, result.Complete)
	}
	return out, nil
}

func decode(result driver.Result, into any) error {
	if len(result.Data) == 0 {
		return nil
	}
	return json.Unmarshal(result.Data, into)
}

// In gives the finding with its files in dir.
func (d Diagnostic) In(dir string) finding.Finding {
	f := d.Finding
	f.File, f.Related = filepath.Join(dir, f.File), slices.Clone(f.Related)
	if f.End = d.End; f.End.File != "" {
		f.End.File = f.File
	}
	for i := range f.Related {
		f.Related[i].File = filepath.Join(dir, f.Related[i].File)
	}

	for i, fix := range d.Fixes {
		fix.Edits = slices.Clone(fix.Edits)
		for j := range fix.Edits {
			fix.Edits[j].File = filepath.Join(dir, fix.Edits[j].File)
		}
		if i == 0 {
			f.Edits = fix.Edits
		}
		if len(fix.Edits) > 0 {
			f.Fixes = append(f.Fixes, fix)
		}
	}
	return f
}
