package contracts

import (
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/qualitygate/qualitygate/internal/source"
)

// goRunDir is where `go run` keeps a program, whose usage text often has its path.
var goRunDir = regexp.MustCompile(`[^\s"'=]*[/\\](?:go-build\d+[/\\]b\d+[/\\]exe|[0-9a-f]{2}[/\\][0-9a-f]{64}-d)[/\\]`)

// scrubber gives a function that takes out what depends on the machine or the run.
func (c Command) scrubber(root, sandboxDir string) func(string) string {
	resolved := source.Resolved(root)
	var redactions []*regexp.Regexp
	for _, expr := range c.Redact {
		redactions = append(redactions, regexp.MustCompile("(?m)"+expr)) // the config has checked it
	}

	return func(text string) string {
		if strings.Contains(text, "go-build") || strings.Contains(text, "-d"+string(filepath.Separator)) {
			text = goRunDir.ReplaceAllString(text, "")
		}
		for _, dir := range [][2]string{{sandboxDir, "$SANDBOX"}, {root, "$ROOT"}, {resolved, "$ROOT"}} {
			text = replacePath(replacePath(text, dir[0], dir[1]), filepath.ToSlash(dir[0]), dir[1])
		}
		for _, redaction := range redactions {
			text = redaction.ReplaceAllLiteralString(text, "<redacted>")
		}
		return text
	}
}

// replacePath replaces dir where it is no part of a longer name: a root of /app
// is not in /apple or /api/app.
func replacePath(text, dir, name string) string {
	inName := func(r rune, _ int) bool { return unicode.In(r, unicode.Letter, unicode.Number) || r == '_' || r == '-' }
	parts := strings.Split(text, dir)
	var out strings.Builder
	out.WriteString(parts[0])
	for i, after := range parts[1:] {
		if inName(utf8.DecodeLastRuneInString(parts[i])) || inName(utf8.DecodeRuneInString(after)) {
			out.WriteString(dir + after)
		} else {
			out.WriteString(name + after)
		}
	}
	return out.String()
}
