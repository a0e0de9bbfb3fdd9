package initconfig

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/analyzers"
	"github.com/qualitygate/qualitygate/internal/rule"
)

// carryInto changes cfg, and counts the exclusions for which it has no key.
func (g *golangci) carryInto(cfg *analyzers.Config, files tree) (left int) {
	s := g.Settings
	if g.Version == "2" {
		s = g.Linters.Settings
	}
	limits := g.limits(s)
	cyclomatic := min(cmp.Or(limits["gocyclo"], limits["cyclop"]), cmp.Or(limits["cyclop"], limits["gocyclo"]))
	cfg.Complexity.Cyclomatic = cmp.Or(cyclomatic, cfg.Complexity.Cyclomatic)
	cfg.Complexity.Cognitive = cmp.Or(limits["gocognit"], cfg.Complexity.Cognitive)
	cfg.Dupdetect.Tokens = cmp.Or(limits["dupl"], cfg.Dupdetect.Tokens)

	sorted := sorting{files: files, limits: limits, off: s.turnedOff()}
	for _, e := range slices.Concat(g.Linters.Exclusions.Rules, g.Issues.Rules) {
		sorted.add(e)
	}
	for _, text := range g.Issues.Texts {
		sorted.add(exclusion{Text: text})
	}
	cfg.Exclude = files.globs(g.excludes)
	cfg.Complexity.Exclude, cfg.Dupdetect.Exclude = files.globs(sorted.complexity.cover), files.globs(sorted.clones.cover)
	for _, r := range rule.Rules() {
		if sorted.off[r.Name] && r.Analyzer != nil && (r.Lint == nil || !r.Lint.NonDefault) {
			cfg.Skip = append(cfg.Skip, r.Name)
		}
	}
	return sorted.left
}

// limits gives those of the linters that are in use: each that has one set, and
// each that is enabled by name and so has golangci-lint's default.
func (g *golangci) limits(s settings) map[string]int {
	limits := map[string]int{"gocyclo": s.Gocyclo.Limit, "cyclop": s.Cyclop.Limit, "gocognit": s.Gocognit.Limit, "dupl": s.Dupl.Limit}
	for linter, stock := range map[string]int{"gocyclo": 30, "cyclop": 10, "gocognit": 30, "dupl": 150} {
		if g.Linters.Enable.hasAny(linter) {
			limits[linter] = cmp.Or(limits[linter], stock)
		}
	}
	maps.DeleteFunc(limits, func(linter string, limit int) bool { return limit < 1 || g.Linters.Disable.hasAny(linter) })
	return limits
}

// stockDirs are those that version 1 leaves out unasked, and the go command does not.
var stockDirs = regexp.MustCompile(`(^|/)(third_party|examples|Godeps|builtin)($|/)`)

// excludes reports whether no linter reports on a file.
func (g *golangci) excludes(file string) bool {
	e, dir, yes := g.Linters.Exclusions, path.Dir(file), true
	return slices.Contains([]bool{
		slices.Concat(e.Paths, g.Issues.Files, g.Run.SkipFiles).match(file),
		slices.Concat(g.Issues.Dirs, g.Run.SkipDirs).match(dir),
		e.PathsExcept != nil && !e.PathsExcept.match(file),
		!*cmp.Or(g.Run.Tests, &yes) && strings.HasSuffix(file, "_test.go"),
		g.Version != "2" && *cmp.Or(g.Issues.DefaultDirs, g.Run.DefaultDirs, &yes) && stockDirs.MatchString(dir),
	}, true)
}

// turnedOff gives the rules that the settings of vet and staticcheck take away.
func (s settings) turnedOff() map[string]bool {
	off := map[string]bool{}
	for _, name := range s.Govet.Disable {
		off[name] = true
	}
	// In version 1, two more linters have a part of staticcheck each.
	for part, checks := range map[string]words{"all": s.Staticcheck.Checks, "S*": s.Gosimple.Checks, "ST*": s.Stylecheck.Checks} {
		for _, r := range rule.Rules() {
			inPart, _ := r.Listed([]string{part, "-U1000"}) // which is the linter named unused
			if on, named := r.Listed(checks); inPart && named && !on {
				off[r.Name] = true
			}
		}
	}
	return off
}

type exclusions []exclusion

func (all exclusions) cover(file string) bool {
	return slices.ContainsFunc(all, func(e exclusion) bool { return e.covers(file) })
}

// A sorting puts each exclusion with the key that can say the same.
type sorting struct {
	files  tree
	limits map[string]int

	complexity, clones exclusions
	off                map[string]bool
	left               int
}

var (
	scoring = []string{"gocyclo", "cyclop", "gocognit"}
	typed   = []string{"govet", "staticcheck", "gosimple", "stylecheck", "unused"}
	// ruleText is a text that stands for a whole rule of staticcheck's.
	ruleText = regexp.MustCompile(`^\^?(S[AT]?\d{4}):?\s*$`)
)

func (s *sorting) add(e exclusion) {
	rule := ruleText.FindStringSubmatch(e.Text)
	switch {
	case e.Linters != nil && !e.Linters.hasAny(slices.Concat(scoring, typed, []string{"dupl"})...):
	case rule != nil && e.Source == "" && s.files.all(e.covers):
		s.off[rule[1]] = true
	case e.Text+e.Source != "":
		s.left++
	default:
		s.addByPath(e)
	}
}

func (s *sorting) addByPath(e exclusion) {
	// One key holds for both scores, so it must not free a file of a limit that it had.
	spared := slices.ContainsFunc(scoring, func(linter string) bool { return s.limits[linter] > 0 && !e.Linters.hasAny(linter) })
	scores := e.Linters.hasAny(scoring...)
	if scores && !spared {
		s.complexity = append(s.complexity, e)
	}
	if e.Linters.hasAny("dupl") {
		s.clones = append(s.clones, e)
	}
	if scores && spared || e.Linters.hasAny(typed...) {
		s.left++
	}
}
