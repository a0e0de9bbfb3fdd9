package tags_test

import (
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/release/tags"
	"github.com/qualitygate/qualitygate/internal/sys/git"
)

func TestWhichTagAReleaseFollows(t *testing.T) {
	for _, c := range []struct{ name, tagged, next, want string }{
		{"the latest", "v1.0.0 v1.1.0", "v1.2.0", "sub/v1.1.0"},
		{"not its own", "v1.0.0 v1.1.0", "v1.1.0", "sub/v1.0.0"},
		{"not a prerelease", "v1.0.0 v1.1.0-rc.1", "v1.1.0", "sub/v1.0.0"},
		{"a prerelease, if there is no other", "v1.0.0-rc.1", "v1.0.0", "sub/v1.0.0-rc.1"},
		{"none, if it is the first", "v1.0.0", "v1.0.0", ""},
	} {
		history := tags.History{Repo: &git.Repo{}, Prefix: "sub/", Versions: strings.Fields(c.tagged)}
		if got, err := history.Last(c.next); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v", c.name, got, err)
		}
	}
}
