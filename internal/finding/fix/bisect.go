package fix

import (
	"errors"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// Broken is the error for fixes after which the code does not parse or build.
type Broken struct{ Cause error }

func (b Broken) Error() string { return b.Cause.Error() }

// Rejected is a finding whose fix breaks the code.
type Rejected struct {
	Finding finding.Finding
	Cause   error
}

// Bisect finds the fixes for which try gives a [Broken], so that one bad fix does
// not take the others with it. Any other error ends the search. The last call of
// try is with the good fixes.
func Bisect(fixes []finding.Finding, try func([]finding.Finding) error) (good []finding.Finding, bad []Rejected, err error) {
	lastWasGood := false
	for parts := [][]finding.Finding{fixes}; len(parts) > 0; {
		part := parts[0]
		parts = parts[1:]

		err := try(slices.Concat(good, part))
		_, broken := errors.AsType[Broken](err)
		lastWasGood = err == nil
		switch {
		case err == nil:
			good = append(good, part...)
		case !broken:
			return nil, nil, err
		case len(part) == 1:
			bad = append(bad, Rejected{part[0], err})
		default:
			parts = slices.Insert(parts, 0, part[:len(part)/2], part[len(part)/2:])
		}
	}

	if lastWasGood {
		return good, bad, nil
	}
	return good, bad, try(good)
}

// Without gives the findings that are not among the rejected ones of an earlier
// run. Other fixes may have moved them to other lines since.
func Without(findings []finding.Finding, rejected []Rejected) []finding.Finding {
	identify := func(f finding.Finding) [4]string { return [...]string{f.File, f.Symbol, f.Rule, f.Message} }
	known := map[[4]string]bool{}
	for _, r := range rejected {
		known[identify(r.Finding)] = true
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return known[identify(f)] })
}
