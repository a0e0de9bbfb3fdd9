package git_test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/sys/git"
)

func export(t *testing.T, r *git.Repo, commit string) (dir string, paths []string, err error) {
	t.Helper()
	root, err := os.OpenRoot(t.TempDir())
	testenv.Must(t, err)
	defer root.Close()
	paths, err = r.Export(t.Context(), commit, root, func(string, int64) bool { return true })
	return root.Name(), paths, err
}

func TestExportCopiesLinksAndPassesOverSubmodules(t *testing.T) {
	r := open(t, history(t), "full")
	run := func(args ...string) string {
		out, err := r.Output(t.Context(), args...)
		testenv.Must(t, err)
		return strings.TrimSpace(string(out))
	}
	testenv.Must(t, os.WriteFile(filepath.Join(r.Dir, "target"), []byte("süb dir/[a].txt"), 0o666))
	link := run("hash-object", "-w", "target")
	run("update-index", "--add", "--cacheinfo", "120000,"+link+",link", "--cacheinfo", "160000,"+run("rev-parse", "HEAD")+",sub")
	tree := run("write-tree")

	dir, paths, err := export(t, open(t, r.Dir, "süb dir"), tree)
	if err != nil || !slices.Equal(paths, []string{"link", "süb dir/[a].txt"}) {
		t.Fatalf("exported %q, %v", paths, err)
	}
	if data, err := os.ReadFile(filepath.Join(dir, "link")); runtime.GOOS != "windows" && string(data) != "two\n" {
		t.Errorf("the link leads to %q, %v", data, err)
	}

	// What git has lost is never taken for an empty file.
	root, err := os.OpenRoot(t.TempDir())
	testenv.Must(t, err)
	defer root.Close()
	_, err = r.Export(t.Context(), tree, root, func(string, int64) bool {
		_ = os.Remove(filepath.Join(r.Dir, ".git", "objects", link[:2], link[2:]))
		return true
	})
	if err == nil || !strings.Contains(err.Error(), "cannot copy link out of git") {
		t.Errorf("with a lost blob, got %v", err)
	}
	for _, lost := range []string{tree, link} {
		if _, _, err := export(t, r, lost); err == nil {
			t.Errorf("%s is exported", lost)
		}
	}
}

func TestAMissingDirectoryOrCommitIsAnError(t *testing.T) {
	r := open(t, history(t), "full")
	if err := r.ExportAll(t.Context(), "HEAD", filepath.Join(t.TempDir(), "gone")); err == nil {
		t.Error("the files went nowhere, and that is no error")
	}
	if versions, err := r.Versions(t.Context(), "nowhere", ""); err == nil {
		t.Errorf("a commit that does not exist has the versions %q", versions)
	}
}
