package engine

import (
	"context"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/lint"
	"github.com/qualitygate/qualitygate/internal/lint/bundle"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A host, such as go vet or golangci-lint, loads the types itself and works on one
// package at a time. For it the static gate comes in two halves: Scan and Unit.

// Scan runs the rules that need no types on the whole project at dir. Every package
// that holds a copy reports its clone. An error means that nothing could be checked.
func Scan(ctx context.Context, dir string) (*source.Set, *report.Report, error) {
	j := newJob(Request{Dir: dir}, Static{}.name())
	if err := j.open([]string{"work"}); err != nil {
		return nil, nil, err
	}
	if err := j.report.Err(); err != nil {
		return nil, nil, err
	}
	req, baselines, err := j.hostedRequest()
	if err != nil {
		return nil, nil, err
	}

	req.Syntactic = true
	lint.Check(ctx, req, j.report)
	j.report.Findings = baselines.Filter(j.set, j.report.Findings)
	return j.set, j.finish(), nil
}

// Setup says what the units of a set's packages will run.
func Setup(set *source.Set) (lint.Setup, error) {
	configs, err := Rules{}.configs(set)
	if err != nil {
		return lint.Setup{}, err
	}
	return lint.NewSetup(lint.Request{Set: set, Configs: configs})
}

// A Unit is the rules that need types, on one package.
type Unit struct {
	// Analyzer is for the host to run. Its result goes to Findings.
	Analyzer *analysis.Analyzer

	job       *job
	typed     *lint.Unit
	baselines baseline.Files
}

// NewUnit prepares the unit for a set of one package. Its importers also need the
// facts of the producers.
func NewUnit(set *source.Set, producers []*driver.Producer) (*Unit, error) {
	j := newJob(Request{Dir: set.Dir}, Static{}.name())
	if err := j.use(set); err != nil {
		return nil, err
	}
	req, baselines, err := j.hostedRequest()
	if err != nil {
		return nil, err
	}
	typed, err := lint.NewUnit(req, producers)
	if err != nil {
		return nil, err
	}
	return &Unit{Analyzer: typed.Analyzer, job: j, typed: typed, baselines: baselines}, nil
}

// Findings passes the analyzer's result for the named files through the
// directives, the baseline and redaction.
func (u *Unit) Findings(names []string, outcome bundle.Outcome) []finding.Finding {
	u.job.report.Findings = u.baselines.Filter(u.job.set, u.typed.Judge(names, outcome))
	return u.job.finish().Findings
}

func (j *job) hostedRequest() (lint.Request, baseline.Files, error) {
	configs, err := Rules{}.configs(j.set)
	if err != nil {
		return lint.Request{}, nil, err
	}
	baselines, err := baseline.Load(j.set)
	if err != nil {
		return lint.Request{}, nil, err
	}
	return lint.Request{Set: j.set, Configs: configs}, baselines, nil
}
