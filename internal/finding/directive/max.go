package directive

import (
	"slices"
	"strconv"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// scoredRule is the one rule whose limit a directive can raise.
const scoredRule = "complexity"

// maxAndReason splits "max=27 why" into the number and the reason.
func maxAndReason(text string) (limit int, reason string) {
	first, rest := word(text)
	if number, ok := strings.CutPrefix(first, "max="); ok {
		var err error
		if limit, err = strconv.Atoi(strings.TrimRight(number, ":,")); err != nil || limit < 1 {
			limit = -1
		}
		text = rest
	}
	return limit, strings.TrimLeft(text, "/-: \t")
}

// maxError says what is wrong with the directive's max=N, if anything.
func (d *Directive) maxError() string {
	if d.Max < 0 {
		return "directive has max= without a positive whole number"
	}
	if d.Max > 0 && !slices.Contains(d.Rules, scoredRule) {
		return "directive has max=, which is only for " + scoredRule
	}
	return ""
}

// exceededBy reports whether a finding is above the directive's max=N.
func (d *Directive) exceededBy(f finding.Finding) bool {
	return d.Max > 0 && f.Rule == scoredRule && f.Score > d.Max
}

// Max gives the highest limit that a directive sets for the function at a place, or 0.
func Max(file *source.File, at finding.Place) (limit int) {
	for _, d := range Parse(file) {
		if d.Names(scoredRule) && d.Covers(at) {
			limit = max(limit, d.Max)
		}
	}
	return limit
}
