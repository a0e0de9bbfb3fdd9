package directive

import (
	"regexp"
	"strconv"
)

// An Outcome is one branch outcome that a directive names, as in never-false="n > 0".
type Outcome struct {
	// Event is "true", "false" or "taken".
	Event string
	// Code is the condition, or the head of the clause or switch.
	Code string
}

var outcomeSetting = regexp.MustCompile(`^never-(true|false|taken)=("(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|\S*)[,\s]*`)

// outcomesAndRest splits the outcomes at the start of a text from what follows.
func outcomesAndRest(text string) (outcomes []Outcome, rest string) {
	for {
		m := outcomeSetting.FindStringSubmatch(text)
		if m == nil {
			return outcomes, text
		}

		code, err := strconv.Unquote(m[2])
		if err != nil { // a single word needs no quotes
			code = m[2]
		}
		outcomes, text = append(outcomes, Outcome{m[1], code}), text[len(m[0]):]
	}
}
