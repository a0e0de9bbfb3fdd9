package lint

import (
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/finding"
	_ "github.com/qualitygate/qualitygate/internal/lint/rules"
	"github.com/qualitygate/qualitygate/internal/lint/syntaxrule"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// gateOutcome is what the five syntax rules found, before directives.
type gateOutcome struct {
	findings   []finding.Finding
	errs       []error
	documented *report.Ratio
}

// A task is one rule on one package.
type task struct {
	analyzer *analysis.Analyzer
	pkg      *source.Package
	result   syntaxrule.Result
	err      error
}

func runGateRules(req Request) gateOutcome {
	source.Parse(source.Files(req.Set.Selected))
	tasks, err := gateTasks(req)
	if err != nil {
		return gateOutcome{errs: []error{err}}
	}
	parallel.Each(tasks, (*task).run)
	var out gateOutcome
	var ratio report.Ratio
	for _, t := range tasks {
		out.findings = append(out.findings, t.result.Findings...)
		out.errs = append(out.errs, t.err)
		if t.analyzer.Name == "doccover" {
			ratio.Covered += t.result.Passed
			ratio.Total += t.result.Items
			out.documented = &ratio
		}
	}
	return out
}

// gateTasks orders the work rule by rule. The workers then wait for a
// module-wide scan, which uses all cores itself, only once.
func gateTasks(req Request) ([]*task, error) {
	var tasks []*task
	for _, r := range rule.Rules() {
		if r.Needs != rule.Module {
			continue
		}
		// Modules under one config share an analyzer, and with it a module-wide scan.
		analyzers := map[string][]*analysis.Analyzer{}
		for path, cfg := range req.Configs {
			var err error
			analyzers[path], err = r.New(cfg.Settings(r), rule.Env{Exclude: cfg.Exclude})
			if err != nil {
				return nil, err
			}
		}
		for _, pkg := range req.Set.Selected {
			if req.runs(r, pkg.Module) {
				tasks = append(tasks, &task{analyzer: analyzers[pkg.Module.Config][0], pkg: pkg})
			}
		}
	}
	return tasks, nil
}

func (t *task) run() {
	defer syntaxrule.Recover(&t.err, "analyzer "+t.analyzer.Name, t.pkg.ImportPath)
	t.result, t.err = syntaxrule.Run(t.analyzer, t.pkg)
}
