package report

import (
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/qualitygate/qualitygate/internal/sys/progress"
)

// A Style colours text, or leaves it alone. The zero value leaves it alone.
type Style struct {
	colour bool
	// Width is the terminal's number of columns, or 0 for any other output.
	Width int
}

// StyleFor gives colour for a terminal, unless NO_COLOR is set.
func StyleFor(w io.Writer) Style {
	style := Style{colour: os.Getenv("NO_COLOR") == "" && progress.Terminal(w)}
	if f, ok := w.(*os.File); ok {
		style.Width, _, _ = term.GetSize(int(f.Fd())) // which fails for what is no terminal
	}
	return style
}

// Bold marks what the eye should find first.
func (s Style) Bold(text string) string { return s.paint("1", text) }

// Faint marks supporting detail.
func (s Style) Faint(text string) string { return s.paint("2", text) }

// Red marks a failure.
func (s Style) Red(text string) string { return s.paint("31", text) }

// Green marks a pass.
func (s Style) Green(text string) string { return s.paint("32", text) }

// Yellow marks a warning.
func (s Style) Yellow(text string) string { return s.paint("33", text) }

func (s Style) paint(code, text string) string {
	if !s.colour {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// logCommand begins a command to a CI runner anywhere in a line of its log, and
// so does "::" at the start of one.
const logCommand = "##["

// Inline escapes control characters other than tabs, and what a CI runner would
// obey, so that text from a user's source or file names stays on one line and
// can drive neither the terminal nor the job.
func Inline(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) && r != '\t' {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	text = strings.ReplaceAll(b.String(), logCommand, `##\x5b`)
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, ":", `\x3a`, 1)
	}
	return text
}

// multiline is Inline for each line of a text, such as a tool's output.
func multiline(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	for i, line := range lines {
		lines[i] = Inline(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}
