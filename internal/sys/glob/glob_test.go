package glob_test

import (
	"testing"

	"github.com/qualitygate/qualitygate/internal/sys/glob"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, rel string
		want         bool
	}{
		{"gen", "gen/a/b.go", true},
		{"gen/", "gen/b.go", true},
		{"./gen", "gen/b.go", true},
		{"/gen/**", "gen/b.go", true},
		{"gen", "general/b.go", false},
		{"gen", "api/gen/b.go", false},
		{"gen", ".", false},
		{"gen", "/elsewhere/gen/b.go", false},
		{".", "gen/b.go", true},
		{"*.pb.go", "a.pb.go", true},
		{"*.pb.go", "api/a.pb.go", false},
		{"**/*.pb.go", "api/a.pb.go", true},
		{"{api,web}/*_gen.go", "web/a_gen.go", true},
	} {
		if glob.Match(c.pattern, c.rel) != c.want {
			t.Errorf("%q matches %q: want %v", c.pattern, c.rel, c.want)
		}
	}
}
