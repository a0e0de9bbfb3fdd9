package coverage

import (
	"context"
	"errors"
	"maps"

	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A Count is how many items of one metric are covered.
type Count struct {
	Covered, Total int
	// Unknown are the branch outcomes of the rest that Go's own data leaves open.
	Unknown int
}

// Metrics are the four counts.
type Metrics struct {
	Lines, Branches, Functions, Statements Count
}

// A Result is the coverage of a source.
type Result struct {
	Totals Metrics
	// Files are all files of the source.
	Files []File
	// Failures has a sentence for each threshold that is not met, for each run
	// whose tests failed, and for each of those tests.
	Failures []string
}

// A File is the coverage of one file.
type File struct {
	// Path is relative to the workspace or module, with forward slashes.
	Path string
	Metrics
	// Unbuilt is set if build constraints rule the file out of every run.
	Unbuilt bool
	// Gaps are the causes of all that is not covered, whatever the thresholds.
	Gaps []Gap
}

// A Gap is one thing to test next.
type Gap struct {
	// Line and Column count from 1, columns in bytes.
	Line, Column int
	// Symbol is the declaration that holds the gap: Name, T.M or (*T).M.
	Symbol string
	// Metric is "branches", "functions" or "statements".
	Metric string
	// Message is a fact such as "total > 100 was never false".
	Message string
}

// Pass reports whether the tests passed and every threshold is met.
func (r *Result) Pass() bool { return len(r.Failures) == 0 }

// Check compares the data with the thresholds. A file that the data lacks is
// missed. It is an error if the data is of other source, lacks a shard or is that
// of no run, or if there is no statement to cover.
func (s *Source) Check(ctx context.Context, data *Data) (*Result, error) {
	if len(data.record.Runs) == 0 {
		return nil, errors.New("no data")
	}
	if err := s.scope.Fits(&data.record); err != nil {
		return nil, err
	}
	if err := data.record.MissingShards(); err != nil {
		return nil, err
	}

	whole := data.record
	whole.Files = maps.Clone(whole.Files) // Complete adds to them
	if err := s.scope.Complete(ctx, &whole, s.flags); err != nil {
		return nil, err
	}
	checked, err := verdict.Check(s.scope, &whole, s.options)
	if err != nil {
		return nil, err
	}

	res := &Result{Totals: metrics(checked.Totals), Failures: data.record.Failures()}
	for _, shortfall := range checked.Shortfalls {
		res.Failures = append(res.Failures, shortfall.String())
	}
	for _, f := range checked.Files {
		file := File{Path: source.Rel(checked.Root, f.Path), Metrics: metrics(f.Counts), Unbuilt: f.Unbuilt}
		for _, g := range f.Gaps {
			found := f.Describe(g)
			file.Gaps = append(file.Gaps, Gap{found.Line, found.Column, found.Symbol, found.Metric, found.Message})
		}
		res.Files = append(res.Files, file)
	}
	return res, nil
}

func metrics(c verdict.Counts) Metrics {
	return Metrics{Count(c[verdict.Lines]), Count(c[verdict.Branches]), Count(c[verdict.Functions]), Count(c[verdict.Statements])}
}
