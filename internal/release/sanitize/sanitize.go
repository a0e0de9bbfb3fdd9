// Package sanitize finds what must not be published: credentials, private keys,
// private addresses, personal paths and a project's own forbidden terms.
package sanitize

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/release"
	"github.com/qualitygate/qualitygate/internal/release/tree"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A Scanner knows what one project must not publish.
type Scanner struct {
	secrets *searcher
	allow   []*regexp.Regexp
	terms   []*term
	// unloaded says why terms lacks some.
	unloaded          error
	config, termsFile string
}

// New prepares the options of the config file, whose paths lead from base.
func New(opts release.Sanitize, config, base string) *Scanner {
	s := &Scanner{secrets: newSearcher((*shape).secret), config: config}
	for _, pattern := range opts.Allow {
		s.allow = append(s.allow, regexp.MustCompile(pattern))
	}
	s.unloaded = s.loadTerms(opts, base)
	return s
}

// Parts say which of the two halves of the check run.
type Parts struct {
	// Credentials are tokens, passwords and private keys.
	Credentials bool
	// Rest are addresses, paths and forbidden terms.
	Rest bool
}

// Check searches files, which are some of t's.
func (s *Scanner) Check(ctx context.Context, t *tree.Tree, files []tree.File, parts Parts) (release.Result, error) {
	search := newSearcher(func(sh *shape) bool { return sh.secret() && parts.Credentials || !sh.secret() && parts.Rest })
	var result release.Result
	var errs []error
	var terms []*term
	if parts.Rest {
		terms, errs = s.terms, []error{s.unloaded}
	}
	var scans []*scan
	for _, f := range files {
		switch {
		case f.Kind == tree.Submodule:
			result.Notes = append(result.Notes, "the submodule "+f.Path+" is not searched: its files are not published with this repository")
		case f.Abs != s.termsFile:
			scans = append(scans, &scan{Scanner: s, file: f, rel: f.Path[len(t.Prefix):], search: search, terms: terms, facts: map[string]int{}})
		case !t.Untracked:
			result.Add(finding.Place{File: f.Abs}, forbidden, "git tracks the file of secret patterns", "run `git rm --cached` on it, and add it to .gitignore")
		}
	}
	errs = append(errs, parallel.Map(scans, func(sc *scan) error { return sc.run(ctx, t) })...)
	for _, sc := range scans {
		result.Findings = append(result.Findings, sc.result.Findings...)
		result.Allowed += sc.result.Allowed
	}
	result.Detail = spelling.Count(len(scans), "file") + map[Parts]string{{Credentials: true}: ", credentials only", {Rest: true}: ", without credentials"}[parts]
	return result, errors.Join(errs...)
}

// maxHits is the most that one file may have, since each is kept until the report.
const maxHits = 100_000

// A scan is the search of one file.
type scan struct {
	*Scanner
	file   tree.File
	rel    string
	search *searcher
	terms  []*term
	result release.Result
	// facts gives the finding that each network and home directory has in this file.
	facts map[string]int
	hits  int
}

func (s *scan) run(ctx context.Context, t *tree.Tree) error {
	for _, h := range searchTerms(s.terms, []byte(s.rel)) {
		s.report(finding.Place{File: s.file.Abs}, forbidden, s.rel[h.start:h.end], "the file's path matches "+h.term.name)
	}
	content, err := t.Content(ctx, s.file)
	if err == nil {
		defer content.Close()
		err = slide(content, func(w *window) error { return cmp.Or(ctx.Err(), s.visit(w)) })
	}
	if err != nil {
		return finding.Problemf(s.file.Abs, 0, "cannot search it: %v", cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

func (s *scan) visit(w *window) error {
	hits := append(s.search.search(w.text), searchTerms(s.terms, w.text)...)
	slices.SortStableFunc(hits, func(a, b hit) int { return a.at - b.at })
	line, column, done := w.line, w.column, 0
	for _, h := range hits {
		if h.at < w.lo || h.at >= w.hi || s.expected(h, w) {
			continue
		}
		if s.hits >= maxHits {
			return fmt.Errorf("it has more than %d matches: mend it, or list it in release.sanitize.exclude", maxHits)
		}
		line, column = advance(w.text[done:h.at], line, column)
		done = h.at
		at := finding.Place{File: s.file.Abs, Line: line + 1, Column: column + 1}
		kind, message := describe(h, w.text)
		if w.binary {
			at, message = finding.Place{File: at.File}, message+", in a binary file"
		}
		s.report(at, kind, string(w.text[h.at:h.end]), message)
	}
	return nil
}

// expected reports whether a hit is at home in this kind of file.
func (s *scan) expected(h hit, w *window) bool {
	switch {
	case h.term != nil:
		return !h.term.secret && s.file.Abs == s.config // which has to spell them
	case h.shape.kind == address:
		return w.binary || forTests(s.rel) || path.Ext(s.rel) == ".svg" || tree.Under(s.rel, "vendor")
	}
	// Hexadecimal in a test is a cipher's test vector.
	vector := len(bytes.Trim(w.text[h.start:h.end], "0123456789abcdef")) == 0
	staged := h.shape.kind == credential && forTests(s.rel) && (vector || containsAny(path.Base(s.rel), []string{"mock", "fake"}))
	return h.shape.guess && (w.binary || staged || tree.Under(s.rel, "vendor"))
}

func forTests(rel string) bool {
	return tree.Under(rel, "testdata", "test", "tests", "__tests__", "fixtures") ||
		containsAny(path.Base(rel), []string{"_test.", ".test.", ".spec."}) || strings.HasPrefix(path.Base(rel), "test_")
}

// describe shows no byte of a secret but the prefix that all of its kind have.
func describe(h hit, text []byte) (kind, message string) {
	switch {
	case h.term != nil:
		return forbidden, "text matches " + h.term.name
	case h.shape.kind == privateKey:
		return privateKey, h.shape.name
	case h.shape.kind == credential:
		return credential, h.shape.name + " " + hidden
	}
	return h.shape.kind, fmt.Sprintf("%s %s", h.shape.name, strings.TrimPrefix(string(text[h.start:h.end]), ":"))
}

var remedies = map[string]string{
	credential: "revoke it, since git's history keeps it, and read the new one from the environment",
	privateKey: "replace the key, since git's history keeps it; a test can generate its own",
	address:    "use a name, or an address for documentation such as 192.0.2.1",
	homePath:   "use a relative path, or $HOME",
	forbidden:  "remove it",
}

func (s *scan) report(at finding.Place, kind, found, message string) {
	if slices.ContainsFunc(s.allow, func(re *regexp.Regexp) bool { return re.MatchString(found) }) {
		s.result.Allowed++
		return
	}
	s.hits++
	if kind == address || kind == homePath {
		// The hosts of one network are one fact, and so are the paths into one home.
		fact := found
		if ip, err := netip.ParseAddr(found); err == nil {
			fact = netip.PrefixFrom(ip, ip.BitLen()/2).Masked().String()
		}
		if i, ok := s.facts[fact]; ok {
			s.result.Findings[i].Related = append(s.result.Findings[i].Related, finding.Related{Place: at, Message: "also " + found})
			return
		}
		s.facts[fact] = len(s.result.Findings)
	}
	s.result.Add(at, kind, message, remedies[kind])
}
