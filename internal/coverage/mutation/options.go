// Package mutation is the gate that asks whether the tests would notice a bug. It picks the
// mutants, compares their verdicts with the thresholds, and reports the survivors.
package mutation

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/sys/sandbox"
)

//go:embed README.md
var page string

func init() {
	rule.Register(rule.Rule{Name: rule.Mutant, Group: "mutate", Page: page})
	config.Register("mutation", func() Options { return Options{Score: 100, Memory: 2048} })
}

// Options are the mutation section of the config.
type Options struct {
	// Score is the least share of covered mutants that must be killed, in percent.
	Score float64 `yaml:"score" check:"min=0"`
	// Paths gives the files of a glob a score of their own.
	Paths map[string]Threshold `yaml:"paths" check:"glob"`
	// Exclude has globs for files that get no mutants, beside those of coverage.exclude.
	Exclude []string `yaml:"exclude" check:"glob"`
	// Memory is how many MiB one process of the tests may allocate, on Linux. 0 is no limit.
	Memory int `yaml:"memory" check:"min=0"`
	// Keep names the variables, and the files under ~/, that the tests' sandbox shares.
	Keep []string `yaml:"keep"`
}

// A Threshold is for the files of one glob, taken together.
type Threshold struct {
	// Score replaces the general one.
	Score *float64 `yaml:"score" check:"min=0"`
}

// Validate returns an error for a score that is no percentage, or for what cannot be kept.
func (o Options) Validate() error {
	scores := map[string]*float64{"score": &o.Score}
	for pattern, t := range o.Paths {
		scores["paths."+pattern+".score"] = t.Score
	}
	for _, key := range slices.Sorted(maps.Keys(scores)) {
		if score := scores[key]; score != nil && !verdict.IsPercent(*score) {
			return fmt.Errorf("%s is %v: want a percentage from 0 to 100", key, *score)
		}
	}

	for _, entry := range o.Keep {
		if err := sandbox.CheckKeep(entry); err != nil {
			return err
		}
	}
	return nil
}
