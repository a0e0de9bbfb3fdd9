package lint

import (
	"fmt"
	"slices"

	"github.com/qualitygate/qualitygate/internal/config/golangci"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/finding/directive"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
)

// readDirectives gives the ledger of those files that the config does not exclude.
func readDirectives(req Request, files []*source.File) *directive.Ledger {
	ledger := directive.NewLedger(slices.DeleteFunc(slices.Clone(files), func(f *source.File) bool { return req.excluded(f.Package, f.Path) }))
	ledger.Exact = func(f *source.File) bool {
		linters := req.config(f.Package).Lint
		return linters != nil && !linters.Version1
	}
	if !rule.HasLinters() {
		ledger.Foreign = func(f *source.File, name string) bool {
			return req.config(f.Package).Lint != nil || slices.Contains(golangci.Names(), name)
		}
	}
	return ledger
}

// checksDirectives reports whether the rule "suppression" runs on the file.
func (req Request) checksDirectives(f *source.File) bool {
	suppression, _ := rule.Lookup(rule.Suppression)
	return req.runsOn(suppression, f)
}

// malformedDirectives reports the directives that could suppress nothing in any run.
func malformedDirectives(req Request, files []*source.File) []finding.Finding {
	files = slices.DeleteFunc(slices.Clone(files), func(f *source.File) bool { return !req.checksDirectives(f) })
	return readDirectives(req, files).Malformed(req.concerns)
}

// concerns reports whether the directive names a rule of this run. One for
// another gate counts in any run that is not narrowed to other rules.
func (req Request) concerns(d *directive.Directive) bool {
	req.Syntactic = false
	return len(req.Only) == 0 || slices.Contains(req.Only, rule.Suppression) || slices.ContainsFunc(d.Rules, func(name string) bool {
		return slices.ContainsFunc(rule.Named(name), func(r rule.Rule) bool { return req.runsOn(r, d.Source) })
	})
}

// unusedDirectives reports the directives whose rule ran and found nothing to suppress.
func unusedDirectives(req Request, ledger *directive.Ledger, ran Ran) []finding.Finding {
	return ledger.Unused(func(name string, f *source.File) bool {
		return req.checksDirectives(f) && req.ranAll(rule.Named(name), f, ran)
	})
}

// ranAll reports whether some of the rules ran on a file, and among them all that
// would have without --only and --skip.
func (req Request) ranAll(rules []rule.Rule, f *source.File, ran Ran) (some bool) {
	whole := req
	whole.Only, whole.Skip = nil, nil
	for _, r := range rules {
		if ran(r.Name, f) {
			some = true
			continue
		}
		offInStaticcheckConf := r.Lint != nil && req.runsOn(r, f)
		if whole.runsOn(r, f) && !offInStaticcheckConf {
			return false
		}
	}
	return some
}

// overCap checks the directives under each config against its max-ignores. It
// counts in all packages, so that asking for a few cannot pass what all would fail.
func overCap(req Request) []finding.Finding {
	var found []finding.Finding
	for _, peers := range peerGroups(req.Set) {
		limit := req.Configs[peers[0].Config].MaxIgnores
		if limit == nil {
			continue
		}

		all := slices.DeleteFunc(slices.Clone(readDirectives(req, filesOf(peers)).All()), req.forOtherLinters)
		selected := slices.DeleteFunc(slices.Clone(all), func(d *directive.Directive) bool {
			return !req.checksDirectives(d.Source) || !slices.Contains(req.Set.Selected, d.Source.Package)
		})
		if len(all) <= *limit || len(selected) == 0 {
			continue
		}

		message := fmt.Sprintf("the project has %d directives, limit %d", len(all), *limit)
		f := selected[len(selected)-1].Finding("directives", message, "fix a suppressed finding, or raise max-ignores")
		f.Symbol, f.Score, f.Limit = "", len(all), *limit
		found = append(found, f)
	}
	return found
}

// peerGroups gives the selected modules' bodies of code, each of which has one config.
func peerGroups(set *source.Set) [][]*source.Module {
	var groups [][]*source.Module
	for _, m := range set.Modules() {
		if !slices.ContainsFunc(groups, func(peers []*source.Module) bool { return slices.Contains(peers, m) }) {
			groups = append(groups, m.Peers())
		}
	}
	return groups
}

func filesOf(modules []*source.Module) []*source.File {
	var files []*source.File
	for _, m := range modules {
		files = append(files, source.Files(m.Packages)...)
	}
	return files
}
