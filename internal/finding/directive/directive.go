// Package directive reads //qualitygate:ignore comments and binds each to the
// syntax that it is about. It also reads golangci-lint's //nolint comments.
package directive

import (
	"bytes"
	"go/ast"
	"slices"
	"strings"
	"sync"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

const prefix = "//qualitygate:"

// A Directive is one comment that suppresses findings.
type Directive struct {
	// Place is that of the comment.
	finding.Place
	// Source is the file that has the comment.
	Source *source.File
	// Verb is "ignore" unless it was mistyped.
	Verb   string
	Rules  []string
	Reason string
	// Max is the N of max=N: the highest complexity that the directive suppresses.
	// It is 0 without one, and negative if N is no positive number.
	Max int
	// Outcomes, if there are any, are the only ones that the directive is about.
	Outcomes []Outcome
	// Node is what the comment binds to: a declaration, spec, field, statement,
	// element of a composite literal, or the *ast.File. It is nil for a comment
	// with nothing after it.
	Node ast.Node

	start, end finding.Place
	// A comment of golangci-lint's has this, and no verb, rules or reason.
	nolint *nolint
}

// Parse gives the directives of a file in order, malformed ones too. Each file
// is parsed once, so the caller must not change them.
func Parse(f *source.File) []*Directive { return parseOnce(f) }

var parseOnce = source.Memo(parse)

func parse(f *source.File) []*Directive {
	if !bytes.Contains(f.Text(), []byte(prefix)) && !bytes.Contains(f.Text(), []byte("nolint")) {
		return nil
	}
	var directives []*Directive
	binder := sync.OnceValue(func() binder { return newBinder(f) })
	ends := sync.OnceValue(func() reach { return newReach(f) })
	for _, group := range f.Syntax().Comments {
		first := true
		for _, c := range group.List {
			if text, ok := strings.CutPrefix(c.Text, prefix); ok {
				d := binder().bind(c)
				d.Verb, text = word(text)
				d.Rules, text = ruleList(text)
				d.Outcomes, text = outcomesAndRest(text)
				d.Max, d.Reason = maxAndReason(text)
				directives = append(directives, d)
			} else if n := parseNolint(c.Text); n != nil {
				n.place(f, ends(), group)
				n.first, first = first, false
				d := binder().bind(c)
				d.nolint = n
				directives = append(directives, d)
			}
		}
	}
	return directives
}

// ruleList splits "a, b why" into the rules and the rest.
func ruleList(text string) (rules []string, rest string) {
	for more := true; more && text != ""; {
		var list string
		list, text = word(text)
		rules = append(rules, strings.FieldsFunc(list, func(r rune) bool { return r == ',' })...)
		more = strings.HasSuffix(list, ",")
	}
	return rules, text
}

func word(text string) (first, rest string) {
	if i := strings.IndexAny(text, " \t"); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

// Names reports whether the directive is well formed and lists the rule. One
// without a reason suppresses nothing.
func (d *Directive) Names(rule string) bool {
	return d.Verb == "ignore" && d.Reason != "" && d.maxError() == "" && slices.Contains(d.Rules, rule)
}

// Covers reports whether a place lies in the syntax that the directive binds to.
func (d *Directive) Covers(p finding.Place) bool {
	p.Column = max(p.Column, 1)
	return d.Node != nil && d.start.Compare(p) <= 0 && p.Compare(d.end) <= 0
}

// IsNolint reports whether the directive is a //nolint comment. Only nolintlint
// reports those, since they may be there for golangci-lint too.
func (d *Directive) IsNolint() bool { return d.nolint != nil }

// Suppresses reports whether the directive suppresses a finding in its file.
func (d *Directive) Suppresses(f finding.Finding) bool {
	if !d.IsNolint() {
		return (d.Names(f.Rule) || d.Names(f.Linter) || d.Names(f.Check)) && d.Covers(f.Place) && !d.exceededBy(f)
	}
	return d.nolintSuppresses(f, false)
}

// Suppressed reports whether a directive of the file suppresses the finding.
func Suppressed(file *source.File, f finding.Finding) bool {
	return slices.ContainsFunc(Parse(file), func(d *Directive) bool { return d.Suppresses(f) })
}
