package secrets

import (
	"reflect"
	"slices"
	"strings"
)

// Hidden stands for a secret of any length.
const Hidden = "****"

// Mask hides the credentials and secret terms in a text that is about to be
// shown. The text keeps its number of lines.
func (s *Scanner) Mask(text string) string {
	data := []byte(text)
	hits := append(s.credentials.search(data), searchTerms(s.terms, data)...)
	hits = slices.DeleteFunc(hits, func(h hit) bool { return h.term != nil && !h.term.secret })
	slices.SortFunc(hits, func(a, b hit) int { return a.start - b.start })

	var masked strings.Builder
	done := 0
	for _, h := range hits {
		if h.start >= done {
			masked.WriteString(text[done:h.start] + Hidden)
			done = h.start
		}

		end := max(done, h.end)
		if h.term == nil && h.shape.closing != "" {
			body, _, _ := strings.Cut(text[end:], h.shape.closing)
			end += len(body)
		}
		masked.WriteString(strings.Repeat("\n"+Hidden, strings.Count(text[done:end], "\n")))
		done = end
	}
	return masked.String() + text[done:]
}

// MaskAll masks, in place, each string that data leads to through pointers, slices
// and exported fields.
func (s *Scanner) MaskAll(data any) { s.maskValue(reflect.ValueOf(data)) }

func (s *Scanner) maskValue(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(s.Mask(v.String()))
	case reflect.Pointer:
		s.maskValue(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			s.maskValue(v.Index(i))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				s.maskValue(value)
			}
		}
	}
}
