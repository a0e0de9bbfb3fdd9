package source_test

import (
	"go/build"
	"slices"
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
		{"ignore && linux", "", false},
		{"linux && ignore", "", false},
		{"a && b && c && d && e && f && g && h && i && j && k && l && m", "!a", true}, // too many to try
	} {
		pkg := open(t, map[string]string{"a.go": constrained(c.a), "b.go": constrained(c.b)})
		a, b := pkg.Files[0], pkg.Files[1]
		if source.Together(a, b) != c.want || source.Together(b, a) != c.want || !source.Together(a, a) {
			t.Errorf("%q with %q: want together = %v, both ways, and each with itself", c.a, c.b, c.want)
		}
	}
}

func TestConstraintsAgreeWithGoBuild(t *testing.T) {
	files := map[string]string{
		"legacy.go":    "// +build linux windows\n// +build arm64\n\npackage m\n",
		"attached.go":  "// +build linux\npackage m\n",
		"both.go":      "// +build linux\n\n//go:build windows\n\npackage m\n",
		"late.go":      "package m\n\n//go:build linux\n",
		"saved.go":     "\uFEFF//go:build linux\r\n\r\npackage m\r\n",
		"and_arm64.go": constrained("linux"),
	}
	for _, stem := range []string{"linux", "a_linux", "a_arm64", "a_linux_arm64", "a_linux_test", "a_b_arm64", "a_linux_b", "a_windows.x", "a_unix"} {
		files[stem+".go"] = constrained("")
	}
	pkg := open(t, files)
	for _, platform := range [][]string{{"linux", "amd64"}, {"linux", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"}} {
		for _, f := range pkg.Files {
			want, err := (&build.Context{GOOS: platform[0], GOARCH: platform[1]}).MatchFile(pkg.Dir, f.Name())
			got := f.Constraint() == nil || f.Constraint().Eval(func(tag string) bool { return slices.Contains(platform, tag) })
			if got != want || err != nil {
				t.Errorf("%s is built for %s: %v, want %v (%v)", f.Name(), platform, got, want, err)
			}
		}
	}
}

func constrained(expr string) string {
	if expr == "" {
		return "package m\n"
	}
	return "//go:build " + expr + "\n\npackage m\n"
}
