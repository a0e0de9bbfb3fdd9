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

// A Scanned project has had the rules that need no types.
type Scanned struct {
	Set    *source.Set
	Report *report.Report
	// Settings has the paths of the configs and baselines, of which some may not exist.
	Settings []string
}

// Scan runs those rules on the whole project at dir. Every package that holds a copy
// reports its clone. An error means that nothing could be checked.
func Scan(ctx context.Context, dir string) (Scanned, error) {
	j := newJob(Request{Dir: dir}, Static{}.name())
	if err := j.open([]string{"work"}); err != nil {
		return Scanned{}, err
	}
	if err := j.report.Err(); err != nil {
		return Scanned{}, err
	}
	req, baselines, err := j.hostedRequest()
	if err != nil {
		return Scanned{}, err
	}

	req.Syntactic = true
	lint.Check(ctx, req, j.report)
	j.report.Findings = baselines.Filter(j.set, j.report.Findings)

	scanned := Scanned{Set: j.set, Report: j.finish()}
	for _, m := range j.set.Modules() {
		scanned.Settings = append(append(scanned.Settings, req.Configs[m.Config].Files...), baseline.Path(m))
	}
	return scanned, nil
}

// Setup says what the units of a set's packages will run.
func Setup(set *source.Set) (lint.Setup, error) {
	configs, err := newJob(Request{Dir: set.Dir}, Static{}.name()).configsOf(set)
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
	u.job.report.Findings = u.baselines.Filter(u.job.set, u.typed.Findings(names, outcome))
	return u.job.finish().Findings
}

func (j *job) hostedRequest() (lint.Request, baseline.Files, error) {
	configs, err := j.configsOf(j.set)
	if err != nil {
		return lint.Request{}, nil, err
	}
	baselines, err := baseline.Load(j.set)
	if err != nil {
		return lint.Request{}, nil, err
	}
	return lint.Request{Set: j.set, Configs: configs}, baselines, nil
}
