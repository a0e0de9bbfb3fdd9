//go:build unix

package worktree_test

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/lanes/worktree"
)

func sh(t *testing.T, dir, script string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func TestWhatCountsAsAChange(t *testing.T) {
	const repo = "git init -q ..; echo '*.log' > ../.gitignore; git add ..; "
	for name, c := range map[string]struct {
		setup, edit string
		changed     bool
	}{
		"an edit that keeps size and time": {repo + "cp -p a ../old", "echo b > a; touch -r ../old a", true},
		"an untracked file":                {repo, ": > b", true},
		"a deleted file":                   {repo, "rm a", true},
		"a mode":                           {repo, "chmod +x a", true},
		"a neighbour in the repository":    {repo, ": > ../b", true},
		"a nested repository":              {repo + "git init -q sub; : > sub/b", "echo b > sub/b", true},
		"a link that leads nowhere":        {"ln -s x link", "ln -sf y link", true},
		"a large file":                     {"dd if=/dev/null of=big bs=1048576 seek=33", "echo >> big", true},
		"a project that git ignores":       {"git init -q ..; echo project > ../.gitignore", ": > b", true},
		"a damaged repository":             {"git init -q; echo damaged > .git/index", ": > b", true},
		"outside of git":                   {"mkfifo pipe", ": > b.log", true},
		"an ignored file":                  {repo, ": > b.log", false},
		"the same content":                 {repo, "echo a > a", false},
		"staging a deletion":               {repo + "rm a; : > b", "git add -A", false},
		"a skipped directory":              {"mkdir skipped", ": > skipped/b", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			top := t.TempDir()
			sh(t, top, "mkdir project; cd project; echo a > a; "+c.setup)
			root := filepath.Join(top, "project")

			before, err := worktree.Take(t.Context(), root, filepath.Join(root, "skipped"))
			testenv.Must(t, err)
			sh(t, root, c.edit)
			after, err := worktree.Take(t.Context(), root, filepath.Join(root, "skipped"))
			testenv.Must(t, err)

			if changed := before.Digest() != after.Digest(); changed != c.changed {
				t.Errorf("before: %q\nafter: %q", before, after)
			}
		})
	}
}

func TestAnInterruptedSnapshotIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := worktree.Take(ctx, filepath.Join(t.TempDir(), "absent")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
