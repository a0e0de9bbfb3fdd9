package dupdetect

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/qualitygate/qualitygate/dupdetect/internal/clone"
	"github.com/qualitygate/qualitygate/dupdetect/internal/outline"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// maxDetailed is the most copies for which every finding marks the differences.
// That takes a list for each finding, so in a larger group only the first does.
const maxDetailed = 100

// A reporter turns groups into findings.
type reporter struct {
	files    []*source.File
	limit    int
	findings map[*source.Package][]finding.Finding
	// seen counts the groups by content. Code that runs on differently in
	// different places can yield two with the same.
	seen map[outline.Hash]outline.Hash
}

func newReporter(files []*source.File, limit int) *reporter {
	return &reporter{files, limit, map[*source.Package][]finding.Finding{}, map[outline.Hash]outline.Hash{}}
}

// report adds a finding at each package's first live copy, and one at each
// ignored copy, by which its directive counts as used.
func (r *reporter) report(g clone.Group, v verdict) {
	common := finding.Finding{
		Metric: "tokens", Score: g.Tokens, Limit: r.limit,
		Group:  fmt.Sprintf("%016x", g.Content.Add(r.seen[g.Content])),
		Remedy: "keep one copy and use it from the other places",
	}
	r.seen[g.Content]++

	if len(v.ignored) > 0 {
		r.each(common, slices.Concat(v.live, v.ignored), nil, func(i int) bool { return i >= len(v.live) })
	}
	if v.stands {
		done := map[*source.Package]bool{}
		r.each(common, v.live, r.differences(g.Differences, v.live), func(i int) bool {
			pkg := r.files[v.live[i].File].Package
			first := !done[pkg]
			done[pkg] = true
			return first
		})
	}
}

// each adds a finding at each wanted copy, with the other copies as related places.
func (r *reporter) each(f finding.Finding, copies []clone.Copy, differences []finding.Related, wanted func(int) bool) {
	n := len(copies)
	// The findings share a ring of the copies: a list for each would be quadratic.
	ring := make([]finding.Related, n, 2*n)
	for i, c := range copies {
		file := r.files[c.File]
		symbol := cmp.Or(source.SymbolAt(file.Syntax(), c.Pos), "_")
		ring[i] = finding.Related{Place: r.place(c), Symbol: symbol, Message: "copy in " + symbol}
	}
	ring = append(ring, ring...)
	for i, c := range copies {
		if !wanted(i) {
			continue
		}
		f.Place, f.Symbol = ring[i].Place, ring[i].Symbol
		f.Related = slices.Clip(ring[i+1 : i+n])
		if i == 0 || n <= maxDetailed {
			f.Related = append(f.Related, differences...)
		}
		partner := r.files[copies[(i+1)%n].File]
		f.Message = fmt.Sprintf("%s shares %d tokens with %s in %s%s", f.Symbol, f.Score, f.Related[0].Symbol, partner.Rel(), more(n-2))
		pkg := r.files[c.File].Package
		r.findings[pkg] = append(r.findings[pkg], f)
	}
}

func more(copies int) string {
	switch copies {
	case 0:
		return ""
	case 1:
		return " and 1 more copy"
	}
	return fmt.Sprintf(" and %d more copies", copies)
}

// differences places those differences that lie in one of the copies.
func (r *reporter) differences(all, copies []clone.Copy) []finding.Related {
	var related []finding.Related
	for _, d := range all {
		_, inside := slices.BinarySearchFunc(copies, d, func(c, d clone.Copy) int {
			if c.File == d.File && c.Pos <= d.Pos && d.Pos < c.End {
				return 0
			}
			return cmp.Or(cmp.Compare(c.File, d.File), cmp.Compare(c.Pos, d.Pos))
		})
		if inside {
			related = append(related, finding.Related{Place: r.place(d), Message: "the copies differ here"})
		}
	}
	return related
}

func (r *reporter) place(c clone.Copy) finding.Place {
	place := r.files[c.File].At(c.Pos)
	place.EndLine = r.files[c.File].At(c.End).Line
	return place
}
