package launch_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/lanes/launch"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

func TestWaitingForARunThatWasForgottenEnds(t *testing.T) {
	t.Setenv(cachedir.Variable, t.TempDir())
	store, err := record.Open("project")
	testenv.Must(t, err)
	if run, err := launch.Await(t.Context(), store, record.NewID()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, %v", run, err)
	}
}

func interrupted(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	return ctx
}

func TestAnInterruptEndsEveryWait(t *testing.T) {
	t.Setenv(cachedir.Variable, t.TempDir())
	store, err := record.Open("project")
	testenv.Must(t, err)
	release, err := store.Claim("going")
	testenv.Must(t, err)
	defer release()
	testenv.Must(t, os.WriteFile(store.LogPath("going", record.Merged), nil, 0o666))
	if err := launch.Logs(t.Context(), store, "going", launch.View{Tail: -1, Follow: true}, io.Discard); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("following a run that has no record: got %v", err)
	}
	testenv.Must(t, store.Save(&record.Run{ID: "going"}))

	if _, err := launch.Await(interrupted(t), store, "going"); err == nil {
		t.Error("a run that is going was given as ended")
	}
	if err := launch.Logs(interrupted(t), store, "going", launch.View{Tail: -1, Follow: true}, io.Discard); err == nil {
		t.Error("a log that is growing was given as whole")
	}

	unlock, err := store.LockStart(t.Context())
	testenv.Must(t, err)
	defer unlock()
	if _, err := store.LockStart(interrupted(t)); !errors.Is(err, context.Canceled) {
		t.Errorf("waiting for another start: got %v", err)
	}
}

func TestAnInterruptedRunDoesNotStart(t *testing.T) {
	t.Setenv(cachedir.Variable, t.TempDir())
	dir := t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(dir, ".qualitygate.yaml"), []byte("lanes: {a: {steps: [{run: echo}]}}"), 0o666))

	// The second has no host's name, so it could not connect anywhere.
	for _, remote := range []string{"", "not a host"} {
		run := &record.Run{Request: record.Request{Dir: dir, All: true, Remote: remote}}
		if err := launch.Execute(interrupted(t), run, launch.Watcher{}); err == nil || !strings.Contains(err.Error(), "interrupted") {
			t.Errorf("got %v", err)
		}
	}
}
