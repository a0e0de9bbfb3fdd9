package source_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/qualitygate/qualitygate/internal/source"
)

func TestTogether(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"", "windows", true},
		{"linux", "windows", false},
		{"linux", "amd64", true},
		{"arm64", "amd64", false},
		{"unix", "darwin", true},
		{"unix", "windows || plan9", false},
		{"!unix", "!windows", true},
		{"android", "linux", true},
		{"android", "!linux", false},
		{"ios", "!darwin", false},
		{"illumos", "solaris", true},
		{"gc", "gccgo", false},
		{"cgo", "!cgo", false},
		{"fast && !safe", "safe || !fast", false},
		{"fast", "safe", true},
		{"go1.22", "!go1.21", false},
		{"go1.21", "!go1.22", true},
		{"!go1.21", "!go1.22", true},
		{"ignore", "", false},
		{"ignore", "ignore", false},
		{"a && b && c && d && e && f && g && h && i && j && k && l && m", "!a", true}, // too many to try
	} {
		dir := t.TempDir()
		for name, text := range map[string]string{"go.mod": "module m\n", "a.go": constrained(c.a), "b.go": constrained(c.b)} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		set, err := source.Open(source.Request{Dir: dir})
		if err != nil {
			t.Fatal(err)
		}
		a, b := set.Selected[0].Files[0], set.Selected[0].Files[1]
		if source.Together(a, b) != c.want || source.Together(b, a) != c.want || !source.Together(a, a) {
			t.Errorf("%q with %q: want together = %v, both ways, and each with itself", c.a, c.b, c.want)
		}
	}
}

func constrained(expr string) string {
	if expr == "" {
		return "package m\n"
	}
	return "//go:build " + expr + "\n\npackage m\n"
}
