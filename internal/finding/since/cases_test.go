package since_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/finding/since"
	"github.com/qualitygate/qualitygate/internal/source"
)

func git(t *testing.T, dir string, args ...string) string {
	cmd := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(cmd.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.Output()
	testenv.Must(t, err)
	return strings.TrimSpace(string(out))
}

// commitOld commits the directory "old", and leaves "new" as the work tree of that repository.
func commitOld(t *testing.T, dir string) string {
	old, now := filepath.Join(dir, "old"), filepath.Join(dir, "new")
	testenv.Must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if text, _ := os.ReadFile(path); strings.Contains(string(text), "$NEW") {
			testenv.Write(t, path, strings.ReplaceAll(string(text), "$NEW", filepath.ToSlash(now)))
		}
		return err
	}))
	git(t, old, "init", "-q", "--template=")
	git(t, old, "add", ".")
	git(t, old, "commit", "-qm", "first")
	testenv.Must(t, os.Rename(filepath.Join(old, ".git"), filepath.Join(now, ".git")))
	return now
}

// Each case shows the changed lines, and where the entries of the old baseline go: as stored ones,
// and as those of a run. Its file "show" names files to print from the copy of the old commit.
func TestChanges(t *testing.T) {
	testenv.Cases(t, "testdata/changes.txtar", func(t *testing.T, dir string) string {
		root := commitOld(t, dir)
		set, err := source.Open(source.Request{Dir: root})
		testenv.Must(t, err)
		c, err := since.Open(t.Context(), set, "HEAD")
		if err != nil {
			return fmt.Sprintln(err)
		}
		copied := c.BasePath(root)

		var out strings.Builder
		lines := c.Lines()
		for _, path := range slices.Sorted(maps.Keys(lines)) {
			origins := c.Origins(map[string]bool{filepath.Dir(path): true})
			fmt.Fprintln(&out, path, slices.Sorted(maps.Keys(lines[path])), "from", origins)
		}
		spellFollowed(t, &out, c, set)
		shown, _ := os.ReadFile(filepath.Join(dir, "show"))
		for name := range strings.FieldsSeq(string(shown)) {
			text, _ := os.ReadFile(filepath.Join(copied, name))
			fmt.Fprintf(&out, "%s: %q\n", name, text)
		}

		if c.Close(); source.Exists(copied) {
			t.Error("the copy is left")
		}
		return strings.ReplaceAll(out.String(), copied, "copy")
	})
}

func spellFollowed(t *testing.T, out *strings.Builder, c *since.Change, set *source.Set) {
	files, err := baseline.Load(set)
	testenv.Must(t, err)
	b := c.FollowBaseline(files[0])
	if !files[0].Exists {
		return
	}

	fmt.Fprintln(out, "the baseline existed:", b.Existed, len(b.Base))
	for i, e := range files[0].Entries {
		fmt.Fprintf(out, "%s -> %s", e.Line(set.Root), b.Now[i].Line(set.Root))
		switch ofRun := c.Follow([]baseline.Entry{{Key: e.Key}}); {
		case ofRun == nil:
			fmt.Fprint(out, "; of a run: gone")
		case ofRun[0].Key != b.Now[i].Key:
			fmt.Fprint(out, "; of a run: ", ofRun[0].Line(set.Root))
		}
		fmt.Fprintln(out)
	}
}

func TestWhatCannotBeComparedIsAnErrorAndLeavesNothing(t *testing.T) {
	c, dir := change(t, files{"a.go": sum}, files{"a.go": sum})
	last, err := since.LastCommit(t.Context(), filepath.Join(dir, "a.go"))
	never, _ := since.LastCommit(t.Context(), filepath.Join(dir, "b.go"))
	if last != git(t, dir, "rev-parse", "HEAD") || never != "HEAD" || err != nil {
		t.Errorf("the last commits are %q and %q: %v", last, never, err)
	}
	outside := t.TempDir()
	for work, want := range map[string]string{"off": "", filepath.Join(outside, "go.work"): "", filepath.Join(dir, "go.work"): c.BasePath(filepath.Join(dir, "go.work"))} {
		if t.Setenv("GOWORK", work); c.GoWork() != want {
			t.Errorf("GOWORK=%s is %q in the copy", work, c.GoWork())
		}
	}
	if c.CopyToBase(filepath.Join(dir, "none")) == nil {
		t.Error("a missing file was copied")
	}

	t.Setenv("GOWORK", "off")
	files{"go.mod": "module o\n", "a.go": sum}.write(t, outside)
	temp := t.TempDir()
	for want, try := range map[string][]string{
		"git repository": {outside, ".", "HEAD", temp}, "nowhere": {dir, ".", "nowhere", temp},
		"is outside of the git": {dir, outside, "HEAD", temp}, "cannot make a copy": {dir, ".", "HEAD", filepath.Join(temp, "none")},
	} {
		set, err := source.Open(source.Request{Dir: try[0], Patterns: try[1:2]})
		testenv.Must(t, err)
		t.Setenv("TMPDIR", try[3])
		t.Setenv("TMP", try[3])
		_, err = since.Open(t.Context(), set, try[2])
		if left, _ := os.ReadDir(temp); err == nil || !strings.Contains(err.Error(), want) || len(left) > 0 {
			t.Errorf("want %q, got %v, and %v is left", want, err, left)
		}
	}
	if _, err := since.LastCommit(t.Context(), filepath.Join(outside, "a.go")); err == nil {
		t.Error("a file outside of git has a commit")
	}
}
