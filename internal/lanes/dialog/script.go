package dialog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/lanes"
)

// question matches text whose last line seems to wait for input: a prompt with
// the cursor behind it, or a finished line that asks.
var question = regexp.MustCompile(`([?:>\])#$›»？：][ \t]*|(\?[^\n]*[^\n.]|^\?[^\n]*)|(\?|(?i:[\[(]y(es)?/no?[\])]):?)\s*)$`)

// A script is the answers that have yet to be given.
type script struct {
	left []lanes.Answer
	// echo is the last answer as the terminal repeats it.
	echo string
}

// lastLine gives the last line of text that is not blank, and where it begins.
func lastLine(text string) (line string, start int) {
	text = strings.TrimRight(text, " \t\n")
	start = strings.LastIndexByte(text, '\n') + 1
	return strings.TrimSpace(text[start:]), start
}

// answer gives what to type after text. A question must reach into the last
// line, so that a mention of it further up does not answer another.
func (s *script) answer(text string) (keys string, ok bool) {
	text = strings.TrimPrefix(text, s.echo)
	_, start := lastLine(text)
	i := slices.IndexFunc(s.left, func(a lanes.Answer) bool {
		matches := regexp.MustCompile("(?m)"+a.Ask).FindAllStringIndex(text, -1)
		return len(matches) > 0 && matches[len(matches)-1][1] > start
	})
	if i < 0 {
		return "", false
	}

	keys = s.left[i].Answer
	s.left, s.echo = slices.Delete(s.left, i, i+1), keys+"\n"
	return keys + "\r", true
}

// unexpected names the question that text ends in, if it ends in one.
func (s *script) unexpected(text string) error {
	text = strings.TrimPrefix(text, s.echo)
	if line, start := lastLine(text); question.MatchString(text[start:]) {
		return fmt.Errorf("unexpected question %q", line)
	}
	return nil
}

func (s *script) unasked() (reasons []string) {
	for _, a := range s.left {
		if !a.Optional {
			reasons = append(reasons, fmt.Sprintf("the question `%s` was never asked", a.Ask))
		}
	}
	return reasons
}
