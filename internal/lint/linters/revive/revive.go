// Package revive adapts github.com/mgechev/revive.
//
// The library's own runner parses each file again, and has the go command compile
// the standard library to type-check it. So the rules are applied here, to the
// pass's syntax, and the runner only applies //revive:disable comments.
package revive

import (
	"bytes"
	"cmp"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/mgechev/revive/lint"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "revive", Group: rule.Linters, Needs: rule.Types, Repeats: true,
		Summary: "Finds departures from Go's usual style, with about a hundred rules to choose from.",
		URL:     "https://revive.run",
		Checks:  func() []string { return append(slices.Sorted(maps.Keys(prototypes())), directives...) },
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

// A linter has the rules that the settings select, configured.
type linter struct {
	rules      []lint.Rule
	config     lint.Config
	modulePath string
}

func build(s settings, env rule.Env) ([]*analysis.Analyzer, error) {
	l, err := newLinter(s, env)
	if err != nil {
		return nil, err
	}
	return adapt.One(adapt.New("revive", l.run))
}

func (l *linter) run(pass *analysis.Pass) error {
	pkg, err := l.load(pass)
	if err != nil {
		return err
	}
	defer pkg.release()

	failures := map[string][]lint.Failure{}
	for _, r := range l.rules {
		if err := l.apply(r, pkg, failures); err != nil {
			return err
		}
	}

	for _, file := range pkg.files {
		kept, err := l.applyDirectives(file, failures[file.Name])
		if err != nil {
			return err
		}
		for _, failure := range kept {
			if err := report(pass, file, failure); err != nil {
				return err
			}
		}
	}
	return nil
}

// apply adds a rule's failures to those of each file.
func (l *linter) apply(shared lint.Rule, pkg *loadedPackage, failures map[string][]lint.Failure) error {
	config := l.config.Rules[shared.Name()]
	r, files, err := pkg.prepare(shared, config.Arguments)
	if err != nil {
		return err
	}

	for _, file := range files {
		if config.MustExclude(file.Name) {
			continue
		}
		for _, failure := range r.Apply(file, config.Arguments) {
			if failure.IsInternal() {
				return fmt.Errorf("%s: %s", r.Name(), failure.Failure)
			}
			if failure.Confidence < l.config.Confidence {
				continue
			}
			if failure.Node != nil {
				failure.Position, failure.Node = lint.ToFailurePosition(failure.Node.Pos(), failure.Node.End(), file), nil
			}
			failure.RuleName = cmp.Or(failure.RuleName, r.Name())
			failures[failure.Filename()] = append(failures[failure.Filename()], failure)
		}
	}
	return nil
}

// applyDirectives gives the failures that the file's comments leave, and those of the comments themselves.
func (l *linter) applyDirectives(file *lint.File, failures []lint.Failure) ([]lint.Failure, error) {
	if !bytes.Contains(file.Content(), []byte("revive:")) {
		return failures, nil
	}

	var replays []lint.Rule
	for _, r := range l.rules {
		replays = append(replays, replay{name: r.Name()})
	}
	replays = append(replays, replay{failures: failures})

	runner := lint.New(func(string) ([]byte, error) { return file.Content(), nil }, 0)
	results, err := runner.Lint([][]string{{file.Name}}, replays, l.config)
	if err != nil {
		return nil, err
	}
	var kept []lint.Failure
	for failure := range results {
		kept = append(kept, failure)
	}
	return kept, nil
}

// A replay is a rule whose failures are known already.
type replay struct {
	name     string
	failures []lint.Failure
}

// Name is what a bare //revive:disable turns off.
func (r replay) Name() string { return r.name }

// Apply gives the failures.
func (r replay) Apply(*lint.File, lint.Arguments) []lint.Failure { return r.failures }

func report(pass *analysis.Pass, file *lint.File, failure lint.Failure) error {
	start := failure.Position.Start
	pos, err := adapt.Pos(pass, start)
	if err != nil {
		return err
	}
	d := analysis.Diagnostic{Pos: pos, Message: failure.RuleName + ": " + failure.Failure}

	// A replacement is the whole of the line on which the failure starts.
	if failure.ReplacementLine != "" {
		lines := pass.Fset.File(pos)
		from := lines.LineStart(start.Line)
		line, _, _ := bytes.Cut(file.Content()[lines.Offset(from):], []byte("\n"))
		to := from + token.Pos(len(bytes.TrimSuffix(line, []byte("\r"))))
		edit := analysis.TextEdit{Pos: from, End: to, NewText: []byte(strings.TrimRight(failure.ReplacementLine, "\r\n"))}
		d.SuggestedFixes = []analysis.SuggestedFix{{Message: "rewrite the line", TextEdits: []analysis.TextEdit{edit}}}
	}
	pass.Report(d)
	return nil
}
