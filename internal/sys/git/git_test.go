package git_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/sys/git"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

// history makes a repository "full", and "shallow" with the tips of its branches.
func history(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	if err := os.MkdirAll(filepath.Join(dir, "full", "süb dir"), 0o777); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	status, err := shell.Command{Dir: dir, Stdout: &out, Stderr: &out, Line: `set -e
		commit() { git add -A; git -c user.name=test -c user.email=test@example.com commit -qm "$1"; }
		cd full; git init -qb main
		echo one >'süb dir/[a].txt'; commit one; git tag v1
		git checkout -q --orphan alone; commit alone
		git checkout -qb side main; echo side >side; commit side
		git checkout -q main; echo two >'süb dir/[a].txt'; commit two
		git clone -q --depth 1 --no-single-branch --no-tags --no-local . ../shallow`}.Run(t.Context())
	if status != 0 || err != nil {
		t.Fatalf("status %d, %v\n%s", status, err, &out)
	}
	return dir
}

func open(t *testing.T, path ...string) *git.Repo {
	t.Helper()
	r, err := git.Open(t.Context(), filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestReadsTheMergeBaseFromASubdirectory(t *testing.T) {
	r, ctx := open(t, history(t), "full", "süb dir"), t.Context()
	base, err := r.MergeBase(ctx, "side")
	if tag, _ := r.Commit(ctx, "v1"); err != nil || base != tag || r.Prefix != "süb dir/" {
		t.Fatalf("base %s, tag %s, prefix %q, %v", base, tag, r.Prefix, err)
	}
	if files, err := r.Files(ctx, base, "."); err != nil || !slices.Equal(files, []string{"[a].txt"}) {
		t.Errorf("files %q, %v", files, err)
	}
	if data, found, err := r.Read(ctx, base, "[a].txt"); err != nil || !found || string(data) != "one\n" {
		t.Errorf("read %q, %v, %v", data, found, err)
	}
	if _, found, err := r.Read(ctx, base, "../side"); err != nil || found {
		t.Errorf("found %v, %v", found, err)
	}
}

func TestErrorsNameTheirRemedy(t *testing.T) {
	dir, ctx := history(t), t.Context()
	check := func(err error, want string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, c := range [][3]string{
		{"full", "v2", "git fetch --tags"},
		{"full", "--all", "unknown git ref"},
		{"full", "^main", "unknown git ref"},
		{"full", "alone", "no commit in common"},
		{"shallow", "v1", `does not have "v1": run ` + "`git fetch --unshallow"},
		{"shallow", "origin/side", "does not have the merge base"},
	} {
		_, err := open(t, dir, c[0]).MergeBase(ctx, c[1])
		check(err, c[2])
	}
	_, _, err := open(t, dir, "full").Read(ctx, "HEAD", "../outside")
	check(err, "outside repository")
	_, err = git.Open(ctx, dir)
	check(err, "git init")
	_, err = git.Open(ctx, filepath.Join(dir, "absent"))
	check(err, "absent")
	t.Setenv("PATH", "")
	_, err = git.Open(ctx, dir)
	check(err, "git is not installed")
}

// git runs a hook at the top of the work tree, with variables that mean something
// else in any other directory.
func TestAHooksVariablesDoNotMoveTheWorkTree(t *testing.T) {
	dir := history(t)
	full := open(t, dir, "full")
	must(t, full, "worktree", "add", "--quiet", "../linked", "side")
	tracked := func(path ...string) string { return must(t, open(t, path...), "ls-files", "-z") }

	gitDir := filepath.Join(dir, "full", ".git", "worktrees", "linked")
	t.Setenv("GIT_DIR", gitDir)
	t.Setenv("GIT_GLOB_PATHSPECS", "1")
	if r := open(t, dir, "linked", "süb dir"); r.Prefix != "süb dir/" {
		t.Errorf("the prefix is %q", r.Prefix)
	}

	// The commit under way has an index of its own, which is not that of another checkout.
	for _, index := range []string{filepath.Join(gitDir, "next-index.lock"), filepath.Join(t.TempDir(), "index")} {
		t.Setenv("GIT_INDEX_FILE", index)
		must(t, open(t, dir, "linked"), "add", "side")
		if got := tracked(dir, "linked"); got != "side\x00" {
			t.Errorf("with %s, the commit has %q", index, got)
		}
	}
	t.Setenv("GIT_INDEX_FILE", filepath.Join(gitDir, "next-index.lock"))
	if got := tracked(dir, "shallow"); got != "süb dir/[a].txt\x00" {
		t.Errorf("another repository has %q", got)
	}
}

func TestAWorkTreeApartFromItsRepositoryIsFoundByTheVariables(t *testing.T) {
	dir := history(t)
	if err := os.Rename(filepath.Join(dir, "full", ".git"), filepath.Join(dir, "store")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GIT_DIR", filepath.Join(dir, "store"))
	t.Setenv("GIT_WORK_TREE", filepath.Join(dir, "full"))
	r := open(t, dir, "full", "süb dir")
	if _, err := r.Commit(t.Context(), "v1"); err != nil || r.Prefix != "süb dir/" {
		t.Errorf("prefix %q, %v", r.Prefix, err)
	}
}

func must(t *testing.T, r *git.Repo, args ...string) string {
	t.Helper()
	out, err := r.Output(t.Context(), args...)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(out))
}
