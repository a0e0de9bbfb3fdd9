// Package sanitize is the release check that searches the tracked files for what
// must not be published. Package secrets does the matching, and this one decides
// which matches are findings.
package sanitize

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/release"
	"github.com/qualitygate/qualitygate/internal/release/tree"
	"github.com/qualitygate/qualitygate/internal/secrets"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A Request says what to search for.
type Request struct {
	Scanner *secrets.Scanner
	Parts   secrets.Parts
	// Allow has valid regexps for found text that may stay.
	Allow []string
	// Config is the config file, which has to spell the forbidden terms.
	Config string
}

// Check searches files, which are some of t's.
func Check(ctx context.Context, t *tree.Tree, files []tree.File, req Request) (release.Result, error) {
	shared := &settings{search: req.Scanner.Search(req.Parts), config: req.Config}
	for _, pattern := range req.Allow {
		shared.allow = append(shared.allow, regexp.MustCompile(pattern))
	}

	var result release.Result
	var scans []*scan
	for _, f := range files {
		switch {
		case f.Kind == tree.Submodule:
			result.Notes = append(result.Notes, "the submodule "+f.Path+" is not searched: its files are not published with this repository")
		case f.Abs != req.Scanner.TermsFile:
			scans = append(scans, &scan{settings: shared, file: f, rel: f.Path[len(t.Prefix):], grouped: map[string]int{}})
		case !t.Untracked:
			result.Add(finding.Place{File: f.Abs}, secrets.Forbidden, "git tracks the file of secret patterns", "run `git rm --cached` on it, and add it to .gitignore")
		}
	}

	var errs []error
	if req.Parts.Rest {
		errs = append(errs, req.Scanner.TermsErr)
	}
	errs = append(errs, parallel.Map(scans, func(s *scan) error { return s.run(ctx, t) })...)
	for _, s := range scans {
		result.Findings = append(result.Findings, s.result.Findings...)
		result.Allowed += s.result.Allowed
	}

	result.Detail = spelling.Count(len(scans), "file") + partial[req.Parts]
	return result, errors.Join(errs...)
}

// partial describes a search that leaves something out.
var partial = map[secrets.Parts]string{{Credentials: true}: ", credentials only", {Rest: true}: ", without credentials"}

// maxMatches is the most that one file may have, since each is kept until the report.
const maxMatches = 100_000

// settings are what the scans of all files share.
type settings struct {
	search *secrets.Search
	allow  []*regexp.Regexp
	config string
}

// A scan is the search of one file.
type scan struct {
	*settings
	file   tree.File
	rel    string
	result release.Result
	// grouped gives the index of the finding for each network and home directory.
	grouped map[string]int
	matches int
}

func (s *scan) run(ctx context.Context, t *tree.Tree) error {
	for _, m := range s.search.Terms(s.rel) {
		s.report(finding.Place{File: s.file.Abs}, m, "the file's path matches "+m.Name)
	}

	err := t.Read(ctx, s.file, func(content io.Reader) error { return s.search.Read(ctx, content, s.visit) })
	if err != nil {
		return finding.Problemf(s.file.Abs, 0, "cannot search it: %v", err)
	}
	return nil
}

func (s *scan) visit(m secrets.Match) error {
	switch {
	case s.expected(m):
	case s.matches >= maxMatches:
		return fmt.Errorf("it has more than %d matches: fix it, or list it in release.sanitize.exclude", maxMatches)
	case m.Binary:
		s.report(finding.Place{File: s.file.Abs}, m, describe(m)+", in a binary file")
	default:
		s.report(finding.Place{File: s.file.Abs, Line: m.Line, Column: m.Column}, m, describe(m))
	}
	return nil
}

// expected reports whether a match is normal in this kind of file.
func (s *scan) expected(m secrets.Match) bool {
	if m.Kind == secrets.Forbidden {
		return !m.Secret && s.file.Abs == s.config
	}
	if m.Kind == secrets.Address {
		return m.Binary || forTests(s.rel) || path.Ext(s.rel) == ".svg" || tree.Under(s.rel, "vendor")
	}

	// Hexadecimal in a test is a cipher's test vector.
	vector := strings.Trim(m.Value, "0123456789abcdef") == ""
	fixture := m.Kind == secrets.Credential && forTests(s.rel) && (vector || mockName.MatchString(path.Base(s.rel)))
	return m.Guess && (m.Binary || fixture || tree.Under(s.rel, "vendor"))
}

var (
	mockName = regexp.MustCompile(`mock|fake`)
	testName = regexp.MustCompile(`^test_|[_.]test\.|\.spec\.`)
)

func forTests(rel string) bool {
	return tree.Under(rel, "testdata", "test", "tests", "__tests__", "fixtures") || testName.MatchString(path.Base(rel))
}

// describe shows no byte of a secret.
func describe(m secrets.Match) string {
	switch m.Kind {
	case secrets.Forbidden:
		return "text matches " + m.Name
	case secrets.PrivateKey:
		return m.Name
	case secrets.Credential:
		return m.Name + " " + secrets.Hidden
	}
	return m.Name + " " + strings.TrimPrefix(m.Value, ":")
}

var remedies = map[string]string{
	secrets.Credential: "revoke it, since git's history keeps it, and read the new one from the environment",
	secrets.PrivateKey: "replace the key, since git's history keeps it; a test can generate its own",
	secrets.Address:    "use a name, or an address for documentation such as 192.0.2.1",
	secrets.HomePath:   "use a relative path, or $HOME",
	secrets.Forbidden:  "remove it",
}

func (s *scan) report(at finding.Place, m secrets.Match, message string) {
	if slices.ContainsFunc(s.allow, func(re *regexp.Regexp) bool { return re.MatchString(m.Text) }) {
		s.result.Allowed++
		return
	}
	s.matches++

	// The hosts of one network are one finding, and so are the paths into one home.
	if m.Kind == secrets.Address || m.Kind == secrets.HomePath {
		group := m.Text
		if ip, err := netip.ParseAddr(m.Text); err == nil {
			group = netip.PrefixFrom(ip, ip.BitLen()/2).Masked().String()
		}
		if i, ok := s.grouped[group]; ok {
			s.result.Findings[i].Related = append(s.result.Findings[i].Related, finding.Related{Place: at, Message: "also " + m.Text})
			return
		}
		s.grouped[group] = len(s.result.Findings)
	}
	s.result.Add(at, m.Kind, message, remedies[m.Kind])
}
