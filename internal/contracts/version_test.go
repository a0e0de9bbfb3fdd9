package contracts

import (
	"testing"

	"github.com/qualitygate/qualitygate/internal/contracts/change"
	"github.com/qualitygate/qualitygate/internal/finding"
)

// The rules are those of https://go.dev/doc/modules/version-numbers.
func TestTheVersionThatAChangeNeeds(t *testing.T) {
	for _, c := range []struct {
		version, path, class string
		want                 step
	}{
		{"v0.3.1", "a.test", change.Breaking, step{minor, "v0.4.0", ""}},
		{"v1.3.1", "a.test", change.Compatible, step{minor, "v1.4.0", ""}},
		{"v1.3.1", "a.test", change.Breaking, step{major, "v2.0.0", "a.test/v2"}},
		{"v1.3.1", "a.test", change.Unclassified, step{UnknownBump, "", ""}},
		{"v1.3.1", "a.test/v2", change.Unclassified, step{major, "v2.0.0", ""}},
		{"v2.0.0-rc.1", "a.test/v2", change.Unclassified, step{major, "v2.0.0", ""}},
		{"v2.1.0", "gopkg.in/a.v2", change.Breaking, step{major, "v3.0.0", "gopkg.in/a.v3"}},
		{"", "a.test/v2", change.Breaking, step{major, "", ""}},
	} {
		s := Since{Changes: []finding.Finding{{Change: c.class}}}
		if c.class == change.Unclassified {
			s.unclassified = []string{"help"}
		}
		s.decide(c.version, c.path)
		if got := (step{s.Bump, s.Next, s.NextModule}); got != c.want {
			t.Errorf("%s of %s, %s: got %v, want %v", c.version, c.path, c.class, got, c.want)
		}
	}
}
