package record_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

func TestTheLast20RunsAreKeptAndAllThatMayBeInUse(t *testing.T) {
	t.Setenv(cachedir.Variable, t.TempDir())
	store, err := record.Open("project")
	testenv.Must(t, err)
	var ids []string
	for i := range 24 {
		id := fmt.Sprintf("%02d", i)
		release, err := store.Claim(id)
		testenv.Must(t, err)
		testenv.Must(t, store.Save(&record.Run{Version: record.Version, ID: id, State: record.Passed}))
		if ids = append(ids, id); i == 0 {
			defer release()
		} else {
			release()
		}
	}
	runs := filepath.Dir(filepath.Dir(store.LogPath("00", record.Merged)))
	testenv.Must(t, os.WriteFile(filepath.Join(runs, "01", "run.json"), []byte(`{"version": 2, "lanes": "of another shape"}`), 0o666))
	testenv.Must(t, os.Remove(filepath.Join(runs, "02", "run.json")))
	testenv.Must(t, os.WriteFile(filepath.Join(runs, ".DS_Store"), nil, 0o666))

	listed, err := store.List()
	if len(listed) != 22 || listed[0].State != record.Running || err == nil || !strings.HasSuffix(err.Error(), "reads version 1: upgrade it") {
		t.Errorf("%d runs are listed, with the error %v", len(listed), err)
	}
	store.Trim()
	entries, _ := os.ReadDir(runs)
	var left []string
	for _, e := range entries {
		left = append(left, e.Name())
	}
	if want := slices.Concat([]string{".DS_Store"}, ids[:2], ids[4:]); !slices.Equal(left, want) {
		t.Errorf("%q are left, want %q", left, want)
	}
}
