package initconfig

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/qualitygate/qualitygate/internal/rule"
)

// starterLinters find bugs, and rarely err.
const starterLinters = `
linters: # as in golangci-lint's config
  enable: # beside errcheck, govet, ineffassign, staticcheck and unused
    - bodyclose # an unclosed response leaks its connection
    - durationcheck # a duration times a duration is a bug
    - gosec # only for the checks below
    - nilnesserr # returning the wrong err hides a failure
  settings: # to leave out what is a matter of taste
    gosec: {includes: [G201, G202]} # SQL that is built from strings
    staticcheck: {checks: [%s]} # staticcheck's own defaults
  exclusions: {presets: [std-error-handling]} # few need the error of Close or Print
formatters: {enable: [gofmt]} # so that no review is about layout
`

// A page is the config's text, in which each line has a comment that says why.
type page struct{ bytes.Buffer }

func (p *page) line(text, why string) { fmt.Fprintf(p, "%s # %s\n", text, why) }

func (p *page) limit(key string, l limit) { p.line(fmt.Sprintf("%s: %d", key, l.value), l.why) }

// list writes nothing for an empty list.
func (p *page) list(key string, values []string, why string) {
	if len(values) == 0 {
		return
	}
	var quoted []string
	for _, value := range values {
		quoted = append(quoted, strconv.Quote(value))
	}
	p.line(key+": ["+strings.Join(quoted, ", ")+"]", why)
}

func (d *draft) text() []byte {
	p := new(page)
	p.WriteString("# Every key is optional. `qualitygate explain RULE` lists those of a rule.\n")
	p.line("version: 1", "of this file's format")
	d.writeLinters(p)
	d.writeExclude(p)

	if len(d.tags)+len(d.targets) > 0 {
		p.WriteString("\n")
	}
	p.list("tags", d.tags, "the files behind these are checked too")
	if d.targets != nil {
		p.line("targets: auto", "some files are built only for "+strings.Join(d.targets, ", "))
	}

	p.line("\ndoccover: {skip-implementations: true}", "the interface says what such a method does")

	p.line("\ncomplexity:", "the highest scores that pass")
	p.limit("  cyclomatic", d.cyclomatic)
	p.limit("  cognitive", d.cognitive)
	p.line("  error-guards: false", "checking one more error should never fail a change")
	p.list("  exclude", d.complexityExclude, "as for the linters that had these limits")

	p.line("\ndupdetect:", "the least size of a copy that is reported")
	p.limit("  tokens", d.tokens)
	p.list("  exclude", d.cloneExclude, "as for dupl")

	p.line("\noverrides:", "other settings for some paths")
	p.list("  - paths", d.testCode, "tests and their helpers")
	p.line("    warn: [doccover, dupdetect]", "worth seeing there, but not worth stopping a merge")

	p.line("\ncoverage:", "for `qualitygate coverage`")
	for _, metric := range []string{"lines", "branches", "functions", "statements"} {
		p.line("  "+metric+": 100", "the least percentage that passes")
	}
	p.line("  reuse: true", "run only the tests that a change can affect")
	return p.Bytes()
}

func (d *draft) writeLinters(p *page) {
	if d.golangci == "" {
		fmt.Fprintf(p, starterLinters, strings.Join(staticcheckDefaults(), ", "))
		return
	}

	p.line("\ngolangci: "+strconv.Quote(d.golangci), "its linters run, as it configures them")
	if d.skip != nil {
		p.line("skip:", "what does not run")
	}
	for _, s := range d.skip {
		p.line("  - "+strconv.Quote(s.name), s.why)
	}
}

func (d *draft) writeExclude(p *page) {
	if len(d.exclude)+len(d.unbuildable) == 0 {
		return
	}
	p.line("\nexclude:", "files that no static rule checks")
	for _, glob := range d.exclude {
		p.line("  - "+strconv.Quote(glob), "as in "+d.golangci)
	}
	for _, glob := range d.unbuildable {
		p.line("  - "+strconv.Quote(glob), "its package does not compile for its platform or tags")
	}
}

// staticcheckDefaults gives the checks that run without a config, which are fewer
// than golangci-lint's.
func staticcheckDefaults() []string {
	checks := []string{"all", "-QF*"}
	for _, r := range rule.Rules() {
		if r.Lint != nil && r.Lint.NonDefault {
			checks = append(checks, "-"+r.Name)
		}
	}
	return checks
}
