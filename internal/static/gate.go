package static

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/analyzers"
	"github.com/qualitygate/qualitygate/internal/catalog"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/parallel"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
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
	result   rule.Result
	err      error
}

func runGateRules(req Request) gateOutcome {
	source.Parse(source.Files(req.Set.Selected))
	tasks := gateTasks(req)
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
func gateTasks(req Request) []*task {
	bundles := map[string][]*analysis.Analyzer{}
	for path, cfg := range req.Configs {
		options := analyzers.Config(cfg.Static)
		options.Skip = nil // the request decides
		bundles[path] = analyzers.New(options)
	}
	var tasks []*task
	for _, r := range catalog.Rules() {
		if r.Group != catalog.Gate {
			continue
		}
		for _, pkg := range req.Set.Selected {
			if bundle := bundles[pkg.Module.Config]; req.runs(r, pkg.Module) {
				i := slices.IndexFunc(bundle, func(a *analysis.Analyzer) bool { return a.Name == r.Name })
				tasks = append(tasks, &task{analyzer: bundle[i], pkg: pkg})
			}
		}
	}
	return tasks
}

func (t *task) run() {
	defer rule.Recover(&t.err, "analyzer "+t.analyzer.Name, t.pkg.ImportPath)
	t.result, t.err = rule.Run(t.analyzer, t.pkg)
}
