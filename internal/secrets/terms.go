package secrets

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"regexp/syntax"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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

func (s *Scanner) add(pattern, name string, secret bool) error {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return fmt.Errorf("%s is not a valid regexp: %s", name, bad.Code) // the error's text would quote it
	}
	s.terms = append(s.terms, &term{regexp.MustCompile(pattern), fold([]byte(literal(parsed))), name, secret})
	return nil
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
// the last two is enough: the file is for a laptop, and the variable for CI.
// A source that fails does not stop the others, whose terms must still be masked.
func (s *Scanner) loadTerms(opts Options, base string) error {
	var errs []error
	var missing []string
	if opts.ForbiddenFile != "" {
		errs = append(errs, s.addFile(opts.ForbiddenFile, base))
		missing = append(missing, opts.ForbiddenFile+" is missing or empty")
	}
	if opts.ForbiddenEnv != "" {
		errs = append(errs, s.addSecret(os.Getenv(opts.ForbiddenEnv), "$"+opts.ForbiddenEnv))
		missing = append(missing, "$"+opts.ForbiddenEnv+" is not set")
	}
	if missing != nil && s.terms == nil && errors.Join(errs...) == nil {
		errs = append(errs, fmt.Errorf("no secret patterns to look for: %s", strings.Join(missing, ", and ")))
	}

	for _, pattern := range opts.Forbidden {
		errs = append(errs, s.add(pattern, "the forbidden pattern `"+pattern+"`", false))
	}
	return errors.Join(errs...)
}

func (s *Scanner) addFile(name, base string) error {
	s.TermsFile = filepath.Clean(name)
	if !filepath.IsAbs(name) {
		s.TermsFile = filepath.Join(base, name)
	}

	text, err := os.ReadFile(s.TermsFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return s.addSecret(string(text), name)
}

// addSecret adds a pattern for each line of text, and reports each bad one.
func (s *Scanner) addSecret(text, origin string) error {
	text, _, _ = transform.String(unicode.BOMOverride(transform.Nop), text) // it replaces what it cannot decode

	var errs []error
	for i, line := range strings.Split(text, "\n") {
		// These would leave patterns that never match, or hide them in a comment.
		if line = strings.TrimSpace(line); strings.ContainsAny(line, "\x00\r") {
			return fmt.Errorf("line %d of %s has a control character: save it as UTF-8, with LF or CRLF line ends", i+1, origin)
		}
		if line != "" && line[0] != '#' {
			errs = append(errs, s.add(line, fmt.Sprintf("the forbidden pattern on line %d of %s", i+1, origin), true))
		}
	}
	return errors.Join(errs...)
}
