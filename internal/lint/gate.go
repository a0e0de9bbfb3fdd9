package lint

import (
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/config"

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

// A task is one rule, with one of its settings, on one package.
type task struct {
	*instance
	pkg *source.Package
	// first is true of one task for each rule and package.
	first  bool
	result syntaxrule.Result
	err    error
}

// An instance is a rule's analyzer for the files that have the same settings. Packages
// share it, and with it a module-wide scan.
type instance struct {
	analyzer *analysis.Analyzer
	settings any
	// base is the config before overrides.
	base *config.Config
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
		out.findings = append(out.findings, t.own(req)...)
		out.errs = append(out.errs, t.err)
		if t.analyzer.Name == "doccover" && t.first {
			ratio.Covered += t.result.Passed
			ratio.Total += t.result.Items
			out.documented = &ratio
		}
	}
	out.findings = withoutRepeats(out.findings)
	return out
}

// gateTasks orders the work rule by rule. The workers then wait for a
// module-wide scan, which uses all cores itself, only once.
func gateTasks(req Request) ([]*task, error) {
	variants := parallel.Map(req.Set.Selected, req.variants)
	var tasks []*task
	for _, r := range rule.Rules() {
		if r.Needs != rule.Module {
			continue
		}

		built := instances{rule: r}
		for i, pkg := range req.Set.Selected {
			own, err := built.forPackage(req, pkg, variants[i])
			if err != nil {
				return nil, err
			}
			for n, in := range own {
				tasks = append(tasks, &task{instance: in, pkg: pkg, first: n == 0})
			}
		}
	}
	return tasks, nil
}

// instances builds a rule's analyzer once for each config and settings.
type instances struct {
	rule rule.Rule
	all  []*instance
}

func (b *instances) forPackage(req Request, pkg *source.Package, variants []variant) ([]*instance, error) {
	var own []*instance
	for _, v := range variants {
		if !req.runsUnder(b.rule, v.cfg) {
			continue
		}
		in, err := b.get(req.config(pkg), v.cfg.Settings(b.rule))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(own, in) {
			own = append(own, in)
		}
	}
	return own, nil
}

func (b *instances) get(base *config.Config, settings any) (*instance, error) {
	for _, in := range b.all {
		if in.base == base && reflect.DeepEqual(in.settings, settings) {
			return in, nil
		}
	}

	analyzers, err := b.rule.New(settings, rule.Env{Exclude: base.Exclude})
	if err != nil {
		return nil, err
	}
	b.all = append(b.all, &instance{analyzers[0], settings, base})
	return b.all[len(b.all)-1], nil
}

// own gives the task's findings in the files that have its settings. A clone counts if
// one of its copies is in such a file, so the strictest settings decide.
func (t *task) own(req Request) []finding.Finding {
	if !t.base.HasOverrides() {
		return t.result.Findings
	}

	r, _ := rule.Lookup(t.analyzer.Name)
	applies := func(path string) bool {
		cfg := req.configFor(t.pkg, path)
		return req.runsUnder(r, cfg) && reflect.DeepEqual(cfg.Settings(r), t.settings)
	}
	return slices.DeleteFunc(t.result.Findings, func(f finding.Finding) bool { return !slices.ContainsFunc(filesOfFinding(f), applies) })
}

// withoutRepeats keeps one of the findings that two settings made of the same copy.
func withoutRepeats(findings []finding.Finding) []finding.Finding {
	type member struct {
		group string
		place finding.Place
	}
	seen := map[member]bool{}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		repeat := seen[member{f.Group, f.Place}]
		seen[member{f.Group, f.Place}] = f.Group != ""
		return repeat
	})
}

func (t *task) run() {
	defer parallel.Recover(&t.err, "analyzer "+t.analyzer.Name, t.pkg.ImportPath)
	t.result, t.err = syntaxrule.Run(t.analyzer, t.pkg)
}
