package spelling_test

import (
	"slices"
	"testing"

	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

func TestHint(t *testing.T) {
	few := []string{"orphan", "SA1019"}
	for _, c := range []struct {
		name  string
		valid []string
		want  string
	}{
		{"sa1091", few, `; did you mean "SA1019"?`},
		{"unused", few, "; choose from orphan, SA1019"},
		{"unused", slices.Repeat(few, 11), ""},
		{"unused", nil, ""},
	} {
		if got := spelling.Hint(c.name, c.valid); got != c.want {
			t.Errorf("%q among %d: got %q, want %q", c.name, len(c.valid), got, c.want)
		}
	}
}
