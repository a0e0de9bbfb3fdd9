package scratch_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/sys/scratch"
)

func TestCloseRemovesAllButAKeptDirectory(t *testing.T) {
	parent := t.TempDir()
	t.Chdir(parent)
	t.Setenv("TMPDIR", ".")
	t.Setenv("TMP", ".")

	kept, err := scratch.New()
	testenv.Must(t, err)
	kept.Keep()
	testenv.Must(t, kept.Close())

	dir, err := scratch.New()
	testenv.Must(t, err)
	testenv.Must(t, os.MkdirAll(filepath.Join(dir.Path, "locked", "sub"), 0o777))
	testenv.Must(t, os.Chmod(filepath.Join(dir.Path, "locked"), 0o500))
	testenv.Must(t, dir.Close())
	testenv.Must(t, dir.Close())

	left, err := os.ReadDir(parent)
	if err != nil || len(left) != 1 || left[0].Name() != filepath.Base(kept.Path) || !filepath.IsAbs(kept.Path) {
		t.Errorf("%v is left (%v), want only %s", left, err, kept.Path)
	}
}

func TestNoPlaceForTemporaryFilesIsAnError(t *testing.T) {
	file, gone := filepath.Join(t.TempDir(), "file"), t.TempDir()
	testenv.Must(t, os.WriteFile(file, nil, 0o666))
	t.Chdir(gone)
	places := []string{file, file + ".absent"}
	if os.Remove(gone) == nil { // Windows refuses
		places = append(places, ".")
	}

	for _, place := range places {
		t.Setenv("TMPDIR", place)
		t.Setenv("TMP", place)
		if dir, err := scratch.New(); err == nil {
			t.Errorf("in %s: made %s", place, dir.Path)
		}
	}
}
