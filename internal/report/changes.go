package report

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// ShowChanges has the text format print only the findings that are new or fixed since those
// of an earlier run. It gives the findings for the next run to be compared with.
func (r *Report) ShowChanges(earlier []finding.Finding) []finding.Finding {
	fresh, fixed := without(r.Findings, earlier), without(earlier, r.Findings)
	known := r.Findings
	if len(r.Problems) > 0 { // what was not checked is not fixed
		known, fixed = slices.Concat(known, fixed), nil
	}

	if r.Formats == nil {
		r.Formats = map[string]Format{}
	}
	r.Formats["text"] = func(out *bytes.Buffer, r *Report, style Style) error {
		gone, added := *r, *r
		gone.Findings, added.Findings = fixed, fresh
		for _, f := range oncePerFunction(gone.classed(r.Dir)) {
			fmt.Fprintln(out, style.Green("fixed:"), style.Faint(Inline(fmt.Sprintf("%s: %s (%s)", f.Location(), f.Message, f.Rule))))
		}
		return Text(out, &added, style)
	}
	r.Notes = append(r.Notes, fmt.Sprintf("%d new and %d fixed since the last run", len(fresh), len(fixed)))
	return known
}

// without gives the findings that others lacks. Of several that are alike, one that has kept
// its place is not taken for new.
func without(findings, others []finding.Finding) []finding.Finding {
	type key struct {
		identity string
		place    finding.Place
	}
	left := map[key]int{}
	for _, f := range others {
		left[key{identity(f), f.Place}]++
		left[key{identity: identity(f)}]++
	}

	findings = slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
		if left[key{identity(f), f.Place}] == 0 {
			return false
		}
		left[key{identity(f), f.Place}]--
		left[key{identity: identity(f)}]--
		return true
	})
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		left[key{identity: identity(f)}]--
		return left[key{identity: identity(f)}] >= 0
	})
}
