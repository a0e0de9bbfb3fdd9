package coverage

import (
	"fmt"
	"maps"
	"slices"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
)

func init() { config.Register("coverage", DefaultOptions) }

// Options are the coverage section of the config. Start from [DefaultOptions]:
// in the zero value, every threshold is off.
type Options struct {
	// Lines is the least share of lines that passes, in percent. 0 turns it off.
	Lines float64 `yaml:"lines" check:"min=0"`
	// Branches is the same for branch outcomes.
	Branches float64 `yaml:"branches" check:"min=0"`
	// Functions is the same for functions.
	Functions float64 `yaml:"functions" check:"min=0"`
	// Statements is the same for statements.
	Statements float64 `yaml:"statements" check:"min=0"`

	// ImplicitDefault gives a switch without a default one more outcome, for no match.
	ImplicitDefault bool `yaml:"implicit-default"`
	// Unbuilt is "report" to leave out the code that no run has built, or "fail" to
	// count it as missed.
	Unbuilt string `yaml:"unbuilt" check:"oneof=report|fail"`
	// Exclude has globs for files that do not count.
	Exclude []string `yaml:"exclude" check:"glob"`
	// Paths gives the files of a glob thresholds of their own. The general
	// thresholds then hold for the files that no glob matches.
	Paths map[string]Thresholds `yaml:"paths" check:"glob"`
	// ErrorReturns is how many untested blocks that only pass an error on are left
	// out of the figures. With more than that, all of them fail. 0 accepts none.
	ErrorReturns int `yaml:"error-returns" check:"min=0"`
	// Reuse has the command keep the hits of packages whose tests no edit can have
	// affected. [Source.Measure] runs all tests.
	Reuse bool `yaml:"reuse"`
	// Always has globs for the directories of packages whose tests are never reused.
	Always []string `yaml:"always" check:"glob"`
}

// Thresholds are percentages for the files of one glob, taken together. Where
// one is nil, the general threshold holds.
type Thresholds = struct {
	Lines      *float64 `yaml:"lines" check:"min=0"`
	Branches   *float64 `yaml:"branches" check:"min=0"`
	Functions  *float64 `yaml:"functions" check:"min=0"`
	Statements *float64 `yaml:"statements" check:"min=0"`
}

// DefaultOptions gives the options that hold where the config sets none.
func DefaultOptions() Options {
	return Options{Lines: 100, Branches: 100, Functions: 100, Statements: 100, ImplicitDefault: true, Unbuilt: "report"}
}

// Validate returns an error for a threshold that is no percentage, or for a value
// of Unbuilt that has no meaning.
func (o Options) Validate() error {
	if !slices.Contains([]string{"", "report", "fail"}, o.Unbuilt) {
		return fmt.Errorf("unbuilt is %q: want report or fail", o.Unbuilt)
	}

	all := map[string]Thresholds{"": {&o.Lines, &o.Branches, &o.Functions, &o.Statements}}
	for pattern, t := range o.Paths {
		all["paths."+pattern+"."] = t
	}
	for _, prefix := range slices.Sorted(maps.Keys(all)) {
		t := all[prefix]
		for i, percent := range []*float64{t.Lines, t.Branches, t.Functions, t.Statements} {
			if percent != nil && !verdict.IsPercent(*percent) {
				return fmt.Errorf("%s%s is %v: want a percentage from 0 to 100", prefix, verdict.Metrics[i], *percent)
			}
		}
	}
	return nil
}
