package sanitize

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"regexp/syntax"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/qualitygate/qualitygate/internal/release"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A term is one of the project's own forbidden patterns.
type term struct {
	pattern *regexp.Regexp
	// needle is in every match, once both are folded. It may be empty.
	needle []byte
	// name is how a message refers to it, which for a secret one is by its place.
	name   string
	secret bool
}

func newTerm(pattern, name string, secret bool) (*term, error) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("%s is not a valid regexp: %s", name, bad.Code) // the error's text would quote it
	}
	return &term{regexp.MustCompile(pattern), fold([]byte(literal(parsed))), name, secret}, nil
}

// literal gives the longest run of ASCII that every match of re has.
func literal(re *syntax.Regexp) string {
	var parts []string
	switch re.Op {
	case syntax.OpLiteral:
		parts = strings.FieldsFunc(string(re.Rune), func(r rune) bool { return r > 127 })
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range re.Sub {
			parts = append(parts, literal(sub))
		}
	}
	longest := ""
	for _, part := range parts {
		if len(part) > len(longest) {
			longest = part
		}
	}
	return longest
}

// fold gives a copy in which ASCII letters have one case, and offsets stay.
func fold(text []byte) []byte {
	folded := make([]byte, len(text))
	for i, b := range text {
		folded[i] = b | 0x20
	}
	return folded
}

// searchTerms matches each line that has a term's needle.
func searchTerms(terms []*term, text []byte) []hit {
	if terms == nil {
		return nil
	}
	var hits []hit
	folded := fold(text)
	for _, t := range terms {
		for from := 0; from < len(text); {
			i := bytes.Index(folded[from:], t.needle)
			if i < 0 {
				break
			}
			from += bytes.LastIndexByte(text[from:from+i], '\n') + 1
			line, _, _ := bytes.Cut(text[from:], []byte("\n"))
			hits = append(hits, t.inLine(line, from)...)
			from += len(line) + 1
		}
	}
	return hits
}

func (t *term) inLine(line []byte, offset int) []hit {
	var hits []hit
	for _, m := range t.pattern.FindAllIndex(bytes.TrimSuffix(line, []byte("\r")), -1) {
		if m[1] > m[0] {
			hits = append(hits, hit{at: offset + m[0], start: offset + m[0], end: offset + m[1], term: t})
		}
	}
	return hits
}

// loadTerms reads the patterns of the config, the file and the variable. One of
// the last two is enough: the file is for a desk, and the variable for CI.
func (s *Scanner) loadTerms(opts release.Sanitize, base string) error {
	var text []byte
	var missing []string
	var unread error
	if opts.ForbiddenFile != "" {
		s.termsFile = source.Abs(base, opts.ForbiddenFile)
		if text, unread = os.ReadFile(s.termsFile); errors.Is(unread, fs.ErrNotExist) {
			unread = nil
		}
		missing = append(missing, opts.ForbiddenFile+" is missing or empty")
	}
	if opts.ForbiddenEnv != "" {
		missing = append(missing, "$"+opts.ForbiddenEnv+" is not set")
	}
	err := errors.Join(unread, s.addSecret(string(text), opts.ForbiddenFile), s.addSecret(os.Getenv(opts.ForbiddenEnv), "$"+opts.ForbiddenEnv))
	if err == nil && missing != nil && s.terms == nil {
		err = fmt.Errorf("no secret patterns to look for: %s", strings.Join(missing, ", and "))
	}
	for _, pattern := range opts.Forbidden {
		t, _ := newTerm(pattern, "the forbidden pattern `"+pattern+"`", false) // the config has checked it
		s.terms = append(s.terms, t)
	}
	return err
}

func (s *Scanner) addSecret(text, origin string) error {
	var errs []error
	text, _, _ = transform.String(unicode.BOMOverride(transform.Nop), text) // it replaces what it cannot decode
	for i, line := range strings.Split(text, "\n") {
		// These would leave patterns that never match, or hide them in a comment.
		if line = strings.TrimSpace(line); strings.ContainsAny(line, "\x00\r") {
			return fmt.Errorf("line %d of %s has a control character: save it as UTF-8, with LF or CRLF line ends", i+1, origin)
		}
		if line == "" || line[0] == '#' {
			continue
		}
		t, err := newTerm(line, fmt.Sprintf("the forbidden pattern on line %d of %s", i+1, origin), true)
		if errs = append(errs, err); err == nil {
			s.terms = append(s.terms, t)
		}
	}
	return errors.Join(errs...)
}
