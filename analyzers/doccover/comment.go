package doccover

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A quality is what a comment is worth. The best of several counts.
type quality int

const (
	missing quality = iota
	filler
	rejected
	documented
)

// maxFillerWords is the length from which a comment is taken to say something.
const maxFillerWords = 16

var (
	// toolLine matches the directives that CommentGroup.Text leaves in.
	toolLine = anyOf(`^(`, `)`,
		`\+build `,
		`\+[a-z][\w-]*([:=].*)?$`, // Kubernetes' markers
		`(?i:nolint)\b`,
		`#nosec\b`,
		`(go|lint|revive|swagger|gocyclo|gocognit|qualitygate):[a-z]`,
		"want [\"`]", // analysistest
		`-\*-`,       // editors
	)

	licenceStart = anyOf(`(?i)^[^\pL©]*(`, `)`,
		`copyright:? *(\(c\)|©|\d|(?-i:[A-Z]))`,
		`©|\(c\) |spdx-`,
		`licensed (under|to) `,
		`(the )?(mit|isc|bsd|apache)[\w .-]* licen[cs]e( \(\w+\))?\n`,
		`use of this source code`,
		`this (source code( form)?|program|library|file) is (free software|licensed|subject to)`,
	)
	legalWords = regexp.MustCompile(`(?i)copyright|©|\(c\)|licen[cs]|warrant|permission|redistribut|rights reserved|endorse|spdx-`)

	// note matches what an author leaves for later, with or without a name before it.
	note = regexp.MustCompile(`^(Package )?([\pL\d_]+[\s:.-]+)?((TODO|FIXME)\b|(?i:todo|fixme)[:(])`)

	// stockSentence matches what code generators and comment generators write,
	// once it is in lower case and the name is gone.
	stockSentence = anyOf(`^(`, `)$`,
		`(is )?(an? )?(auto ?)?generated( \w+){0,2}( by .*)?`,
		`defines (model|parameters|body) for.*`,
		`represents the command`,
		`mocks base method`,
		`indicates an expected call of`,
		`provides a mock function.*`,
		`is a mock of \w+ interface`,
		`is an example field of .*`,
		`edit this file this is scaffolding.*`,
		`(should have|needs|is missing|missing|has no|no|add|insert|write)( an?)? (comment|doc|docs|godoc|documentation|description)( here| or be unexported)?`,
		`(is )?(exported|undocumented|not documented)`,
		`(todo|fixme|tbd|xxx|godoc|doc|docs|comment|description|documentation)( goes)?( here)?`,
	)

	// emptyWords add nothing to a name.
	emptyWords = strings.Fields("a an the is are func function method type struct interface const constant var variable")
)

func anyOf(before, after string, alternatives ...string) *regexp.Regexp {
	return regexp.MustCompile(before + strings.Join(alternatives, "|") + after)
}

// grade judges a comment above something that goes by the given names.
func (c *checker) grade(comment *ast.CommentGroup, names ...string) quality {
	lines := prose(comment.Text())
	return c.verdict(lines, saysNothing(withoutNotes(lines, names), names))
}

// gradeTrailing judges a comment at the end of a line. Those are terse by
// custom, and often give another spelling of the name or just a symbol.
func (c *checker) gradeTrailing(comment *ast.CommentGroup, name string) quality {
	lines := prose(comment.Text())
	text := strings.Join(withoutNotes(lines, []string{name}), " ")
	return c.verdict(lines, text == "" || strings.TrimRight(text, " .…") == name)
}

func (c *checker) verdict(lines []string, empty bool) quality {
	switch {
	case len(lines) == 0:
		return missing
	case empty:
		return filler
	case slices.ContainsFunc(c.reject, func(re *regexp.Regexp) bool { return re.MatchString(strings.Join(lines, "\n")) }):
		return rejected
	}
	return documented
}

// prose gives a comment's lines without directives and without a licence. Empty
// lines remain only between paragraphs.
func prose(text string) []string {
	if text == "" {
		return nil
	}
	if licenceStart.MatchString(text) {
		text = withoutLicence(text)
	}
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); !toolLine.MatchString(line) && (line != "" || lines != nil) {
			lines = append(lines, line)
		}
	}
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func withoutLicence(text string) string {
	if i := strings.Index(text, "\nPackage "); i >= 0 {
		return text[i:]
	}
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n\n"), legalWords.MatchString), "\n\n")
}

// withoutNotes drops the TODO notes that open a comment. A note ends with its
// sentence or paragraph, or where a line starts with a name.
func withoutNotes(lines, names []string) []string {
	inNote := false
	for i, line := range lines {
		first, _, _ := strings.Cut(line, " ")
		named := first != "" && slices.Contains(names, first)
		switch m := note.FindStringSubmatch(line); {
		case line == "":
			inNote = false
		case m != nil && (m[2] == "") != named, inNote && !named:
			inNote = !strings.HasSuffix(line, ".")
		default:
			return lines[i:]
		}
	}
	return nil
}

// saysNothing reports whether the lines hold only the names and empty words, or
// a stock sentence.
func saysNothing(lines, names []string) bool {
	var words []string
	for _, line := range lines {
		if words = append(words, wordsOf(line)...); len(words) >= maxFillerWords {
			return false
		}
	}
	for _, name := range names {
		words = withoutName(words, strings.Join(wordsOf(name), ""))
	}
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(emptyWords, word) }) ||
		stockSentence.MatchString(strings.Join(words, " "))
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsPunct(r) || r == '`'
	})
}

// withoutName drops each run of words that spells the name.
func withoutName(words []string, name string) []string {
	var kept []string
	for i := 0; i < len(words); i++ {
		rest, end := name, i
		for end < len(words) && strings.HasPrefix(rest, words[end]) {
			rest, end = rest[len(words[end]):], end+1
		}
		if rest == "" && end > i {
			i = end - 1
		} else {
			kept = append(kept, words[i])
		}
	}
	return kept
}
