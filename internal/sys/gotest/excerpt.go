package gotest

import "fmt"

// maxExcerpt bounds the output that is kept for one test.
const maxExcerpt = 256 << 10

// An excerpt is the beginning of some output.
type excerpt struct {
	text    []byte
	omitted int
}

// appendTo adds text to the excerpt of a key. The map may be nil.
func appendTo(excerpts map[string]*excerpt, key, text string) map[string]*excerpt {
	if excerpts == nil {
		excerpts = map[string]*excerpt{}
	}
	if excerpts[key] == nil {
		excerpts[key] = &excerpt{}
	}

	e := excerpts[key]
	kept := min(len(text), maxExcerpt-len(e.text))
	e.text = append(e.text, text[:kept]...)
	e.omitted += len(text) - kept
	return excerpts
}

func (e *excerpt) String() string {
	switch {
	case e == nil:
		return ""
	case e.omitted > 0:
		return fmt.Sprintf("%s\n... and %d more bytes\n", e.text, e.omitted)
	}
	return string(e.text)
}
