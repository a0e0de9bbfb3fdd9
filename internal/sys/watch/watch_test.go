package watch_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/sys/watch"
)

func TestWhatEditorsAndToolsKeepBesideFilesIsNoChange(t *testing.T) {
	dir := t.TempDir()
	before := watch.Look(dir)
	for name := range strings.FieldsSeq(".git/HEAD node_modules/a.js .#a.go #a.go# a.go~ .a.go.swp .qualitygate.yaml") {
		testenv.Write(t, filepath.Join(dir, name), "")
	}
	testenv.Equal(t, filepath.Join(dir, ".qualitygate.yaml"), strings.Join(before.Changed(watch.Look(dir)), " "))
}

func TestOurOwnOutputIsNoChange(t *testing.T) {
	if _, err := os.Stat("/dev/stdout"); err == nil && len(watch.Look("/dev/stdout")) > 0 {
		t.Error("it is watched")
	}
}

func TestAFileThatNeverRestsIsAChange(t *testing.T) {
	path, looks := filepath.Join(t.TempDir(), "log"), 0
	got := watch.Await(t.Context(), watch.State{}, func() watch.State {
		looks++
		testenv.Write(t, path, strings.Repeat("x", looks))
		return watch.Look(path)
	})
	testenv.Equal(t, "1 11", fmt.Sprint(len(got), looks))
}
