package bom_test

import (
	"testing"

	"github.com/qualitygate/qualitygate/internal/sys/bom"
)

func TestOnlyAWholeMarkAtTheStartIsTrimmed(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "",
		"\xef\xbb":                  "\xef\xbb",
		"\xef\xbb\xbf":              "",
		"\xef\xbb\xbf\xef\xbb\xbfa": "\xef\xbb\xbfa",
		"a\xef\xbb\xbf":             "a\xef\xbb\xbf",
	} {
		if got := bom.Trim(text); got != want || string(bom.Trim([]byte(text))) != want || bom.Has(text) != (text != want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
