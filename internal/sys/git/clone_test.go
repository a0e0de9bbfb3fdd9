package git_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/sys/git"
)

// cloned clones a repository whose branch "side" has ten files that main lacks.
func cloned(t *testing.T, flags string) *git.Repo {
	t.Helper()
	dir := history(t)
	t.Setenv("GIT_NO_LAZY_FETCH", "0")
	full := open(t, dir, "full")
	must(t, full, "checkout", "--quiet", "side")
	for i := range 10 {
		testenv.Must(t, os.WriteFile(filepath.Join(full.Dir, fmt.Sprint("file", i)), fmt.Append(nil, i), 0o666))
	}
	must(t, full, "add", ".")
	must(t, full, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "more")
	must(t, full, "checkout", "--quiet", "main")
	must(t, full, "config", "uploadpack.allowFilter", "true")
	must(t, full, slices.Concat([]string{"clone", "--no-local", "--no-single-branch"}, strings.Fields(flags), []string{".", "../clone"})...)
	return open(t, dir, "clone")
}

func TestAPartialCloneFetchesACommitsFilesTogether(t *testing.T) {
	for filter, most := range map[string]int{"blob:none": 1, "tree:0": 2} {
		r := cloned(t, "--filter="+filter)
		fetches := func() int { // each leaves a pack
			packs, err := filepath.Glob(filepath.Join(r.Dir, ".git", "objects", "pack", "*.pack"))
			testenv.Must(t, err)
			return len(packs)
		}

		before := fetches()
		dir, _, err := export(t, r, "origin/side")
		testenv.Must(t, err)
		if data, err := os.ReadFile(filepath.Join(dir, "file7")); string(data) != "7" || fetches()-before > most {
			t.Errorf("%s: read %q, %v, after %d fetches", filter, data, err, fetches()-before)
		}
	}
}

func TestAPartialCloneWithoutItsOriginExportsNothing(t *testing.T) {
	for _, filter := range []string{"blob:none", "tree:0"} {
		r := cloned(t, "--filter="+filter)
		testenv.Must(t, os.RemoveAll(filepath.Join(r.Dir, "..", "full")))
		if _, paths, err := export(t, r, "origin/side"); err == nil {
			t.Errorf("%s: exported %q", filter, paths)
		}
		if err := r.Clone(t.Context(), "origin/side", t.TempDir()); err == nil {
			t.Errorf("%s: cloned", filter)
		}
	}
}

func TestARemoteBranchIsClonedFromAnyKindOfClone(t *testing.T) {
	for _, flags := range []string{"", "--depth=1", "--filter=blob:none", "--filter=tree:0", "--depth=2 --filter=blob:none"} {
		r, dir := cloned(t, flags), t.TempDir()
		commit := must(t, r, "rev-parse", "origin/side")
		if err := r.Clone(t.Context(), commit, dir); err != nil {
			t.Fatalf("%s: %v", flags, err)
		}
		if data, err := os.ReadFile(filepath.Join(dir, "file7")); string(data) != "7" || must(t, open(t, dir), "rev-parse", "HEAD") != commit {
			t.Errorf("%s: read %q, %v", flags, data, err)
		}
	}
}
