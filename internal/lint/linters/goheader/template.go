package goheader

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A template is a header in which {{ NAME }} stands for a value.
type template struct {
	parts []part
	// modified is true if it has the year in which the file was last changed.
	modified bool
}

// A part is one of: text of the template, a constant, or a pattern.
type part struct {
	text     string
	constant bool
	pattern  *regexp.Regexp
	// rest is the template as it was written, from this part on.
	rest string
}

type value struct {
	text      string
	isPattern bool
}

var placeholder = regexp.MustCompile(`\{\{(.*?)}}`)

// maxBytes bounds the values that are filled in, and maxNesting the values inside values.
const (
	maxBytes   = 1 << 16
	maxNesting = 10
)

// compile is for files that were last changed in that year.
func (s settings) compile(modified int) (*template, error) {
	r := resolver{values: map[string]value{}}
	for prefix, year := range map[string]int{"": s.Year, "mod-": modified} {
		r.values[prefix+"year"] = value{text: strconv.Itoa(year)}
		r.values[prefix+"year-range"] = value{fmt.Sprintf(`((20\d\d\-%d)|(%[1]d))`, year), true}
	}
	for name, text := range s.Values.Const {
		r.values[strings.ToLower(name)] = value{text: text}
	}
	for name, text := range s.Values.Regexp {
		r.values[strings.ToLower(name)] = value{text, true}
	}

	var parts []part
	end := 0
	for _, m := range placeholder.FindAllStringSubmatchIndex(s.Template, -1) {
		v, err := r.resolve(s.Template[m[2]:m[3]], 0)
		if err != nil {
			return nil, err
		}
		p := part{text: v.text, constant: !v.isPattern, rest: s.Template[m[0]:]}
		if v.isPattern {
			if p.pattern, err = regexp.Compile(v.text); err != nil {
				return nil, fmt.Errorf("%s: %w", s.Template[m[0]:m[1]], err)
			}
		}
		parts = append(parts, part{text: s.Template[end:m[0]], rest: s.Template[end:]}, p)
		end = m[1]
	}
	return &template{append(parts, part{text: s.Template[end:], rest: s.Template[end:]}), r.modified}, nil
}

type resolver struct {
	values   map[string]value
	modified bool
	bytes    int
}

// resolve gives a value with the values in it filled in.
func (r *resolver) resolve(name string, depth int) (value, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	v, ok := r.values[name]
	if !ok {
		return v, fmt.Errorf("the template has the unknown value %q", name)
	}
	if r.bytes += 1 + len(v.text); depth > maxNesting || r.bytes > maxBytes {
		return v, fmt.Errorf("the value %q holds itself, or too many others", name)
	}
	r.modified = r.modified || strings.HasPrefix(name, "mod-year")

	var text strings.Builder
	end := 0
	for _, m := range placeholder.FindAllStringSubmatchIndex(v.text, -1) {
		inner, err := r.resolve(v.text[m[2]:m[3]], depth+1)
		if err != nil {
			return v, err
		}
		text.WriteString(v.text[end:m[0]] + inner.text)
		end = m[1]
	}
	v.text = text.String() + v.text[end:]
	return v, nil
}

// mismatch says where and how a header first differs from the template, if it does.
func (t *template) mismatch(header string) (offset int, message string) {
	for _, p := range t.parts {
		length, message := p.match(header[offset:])
		offset += length
		if message != "" {
			return offset, message
		}
	}
	if offset < len(header) {
		return offset, "Unexpected string: " + header[offset:]
	}
	return 0, ""
}

// match gives the length of the part at the start of text, or as much of it as fits
// and what is wrong there.
func (p part) match(text string) (length int, message string) {
	switch {
	case text == "" && p.rest != "":
		return 0, "Missed string: " + p.rest
	case p.pattern != nil:
		// As in golangci-lint, whatever comes before the match is passed over.
		if m := p.pattern.FindStringIndex(text); m != nil {
			return m[1], ""
		}
		return 0, fmt.Sprintf("Pattern %s doesn't match.", p.text)
	case strings.HasPrefix(text, p.text):
		return len(p.text), ""
	case p.constant:
		return 0, fmt.Sprintf("Expected:%s, Actual: %s", p.text, firstLine(text))
	case strings.HasPrefix(p.text, text):
		return len(text), "Missed string: " + p.rest[len(text):]
	}

	for text[length] == p.text[length] {
		length++
	}
	for !utf8.RuneStart(text[length]) {
		length--
	}
	return length, fmt.Sprintf("Actual: %s\nExpected:%s", firstLine(text[length:]), firstLine(p.rest[length:]))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// text gives the one header that fits the template, if there is just one.
func (t *template) text() (string, bool) {
	var text strings.Builder
	for _, p := range t.parts {
		if p.pattern != nil {
			return "", false
		}
		text.WriteString(p.text)
	}
	return text.String(), text.String() == strings.TrimSpace(text.String())
}
