// Package secrets finds what must not be published, and hides it in reports:
// credentials, private keys, private addresses, personal paths and a project's
// own forbidden terms.
package secrets

import (
	"context"
	"io"
	"slices"
)

// Options are the release.sanitize section of the config.
type Options struct {
	Exclude []string `yaml:"exclude" check:"glob"`
	// Allow has regexps for found text that may stay.
	Allow     []string `yaml:"allow" check:"regexp"`
	Forbidden []string `yaml:"forbidden" check:"regexp"`
	// ForbiddenFile and ForbiddenEnv name a file and a variable with one secret
	// regexp on each line.
	ForbiddenFile string `yaml:"forbidden-file"`
	ForbiddenEnv  string `yaml:"forbidden-env"`
}

// A Scanner knows what one project must not publish.
type Scanner struct {
	// TermsFile is the absolute path of the file of secret patterns, if there is one.
	TermsFile string
	// TermsErr says why some forbidden terms could not be loaded. The scanner
	// still finds and masks everything else.
	TermsErr error

	credentials *searcher
	terms       []*term
}

// New prepares a scanner. A relative path in opts leads from base.
func New(opts Options, base string) *Scanner {
	s := &Scanner{credentials: newSearcher((*shape).secret)}
	s.TermsErr = s.loadTerms(opts, base)
	return s
}

// Parts select what a search looks for.
type Parts struct {
	// Credentials are tokens, passwords and private keys.
	Credentials bool
	// Rest are addresses, paths and forbidden terms.
	Rest bool
}

// A Match is one thing that must not be published.
type Match struct {
	// Kind is one of the constants, and Name says more, as in "GitHub token".
	Kind, Name string
	// Text is all that matched. Value is the part of it that varies.
	Text, Value string
	// Line and Column count from 1.
	Line, Column int
	// Secret says that Text must not be shown.
	Secret bool
	// Guess says that only context suggests the match, so random bytes could have it too.
	Guess bool
	// Binary says that the match is in a binary file.
	Binary bool
}

// A Search looks for some of what a scanner knows. It is safe for concurrent use.
type Search struct {
	shapes *searcher
	terms  []*term
}

// Search prepares a search for parts.
func (s *Scanner) Search(parts Parts) *Search {
	search := &Search{shapes: newSearcher(func(sh *shape) bool {
		if sh.secret() {
			return parts.Credentials
		}
		return parts.Rest
	})}
	if parts.Rest {
		search.terms = s.terms
	}
	return search
}

// Terms gives the forbidden terms in a short text, such as a path.
func (s *Search) Terms(text string) []Match {
	var matches []Match
	for _, h := range searchTerms(s.terms, []byte(text)) {
		matches = append(matches, h.match([]byte(text)))
	}
	return matches
}

// Read calls visit for each match in r, in order, until visit fails.
func (s *Search) Read(ctx context.Context, r io.Reader, visit func(Match) error) error {
	return eachWindow(r, func(w *window) error {
		hits := append(s.shapes.search(w.text), searchTerms(s.terms, w.text)...)
		slices.SortStableFunc(hits, func(a, b hit) int { return a.at - b.at })

		line, column, done := w.line, w.column, 0
		for _, h := range hits {
			if h.at < w.lo || h.at >= w.hi {
				continue // the window before or after this one has it
			}
			line, column = advance(w.text[done:h.at], line, column)
			done = h.at

			m := h.match(w.text)
			m.Line, m.Column, m.Binary = line+1, column+1, w.binary
			if err := visit(m); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
}

func (h hit) match(text []byte) Match {
	m := Match{Text: string(text[h.at:h.end]), Value: string(text[h.start:h.end])}
	if h.term != nil {
		m.Kind, m.Name, m.Secret = Forbidden, h.term.name, h.term.secret
		return m
	}
	m.Kind, m.Name, m.Secret, m.Guess = h.shape.kind, h.shape.name, h.shape.secret(), h.shape.guess
	return m
}
