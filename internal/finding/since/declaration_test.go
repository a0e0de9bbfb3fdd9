package since

import (
	"strings"
	"testing"
)

// The merge base may hold any text, and is read by nothing else before this.
func FuzzAFileIsTheOriginOfItself(f *testing.F) {
	f.Add("package p\n\nvar a, b = 1, `x\ny`\n\n//line z.go:9\nfunc (t *T[K]) M() {\n\tif a {\n\t}\n}\n")
	f.Add("\uFEFFpackage p\r\nfunc init() {}\r\nfunc init() { f(1,\r\n) }\r\ntype (\r\n\tT struct{")
	f.Fuzz(func(t *testing.T, text string) {
		old, now := declarations("a.go", []byte(text)), declarations("b.go", []byte(text))
		origin := pair(old, now)
		for _, d := range now {
			if o := origin[d]; o == nil || o.symbol != d.symbol || o.content != d.content {
				t.Fatalf("%s comes from %v", d.symbol, o)
			}
			for _, l := range d.lines {
				if l.number < 1 || l.number > strings.Count(text, "\n")+1 {
					t.Fatalf("%s has the line %d", d.symbol, l.number)
				}
			}
		}
	})
}
