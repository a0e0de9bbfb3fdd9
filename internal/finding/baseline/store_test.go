package baseline_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/finding/baseline"
)

func adding(symbol string) func(*baseline.File) []baseline.Entry {
	return func(f *baseline.File) []baseline.Entry {
		return append(f.Entries, baseline.Entry{Key: baseline.Key{Dir: filepath.Dir(f.Path), Symbol: symbol, Rule: "assign"}})
	}
}

func TestUpdatesAtTheSameTimeAreAllKept(t *testing.T) {
	const runs = 8
	path := filepath.Join(t.TempDir(), baseline.Name)
	var group sync.WaitGroup
	for i := range runs {
		group.Go(func() {
			if err := (&baseline.File{Path: path}).Update(t.Context(), adding(fmt.Sprint("F", i))); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()

	if data, err := os.ReadFile(path); strings.Count(string(data), " assign\n") != runs {
		t.Errorf("the baseline is %s, %v", data, err)
	}
}

func TestAnUpdateWaitsForALockUnlessItIsStale(t *testing.T) {
	file := &baseline.File{Path: filepath.Join(t.TempDir(), baseline.Name)}
	lock := file.Path + ".lock"
	testenv.Must(t, os.WriteFile(lock, nil, 0o666))

	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if err := file.Update(ctx, adding("F")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("while another run has the lock, Update gives %v", err)
	}

	testenv.Must(t, os.Chtimes(lock, time.Time{}, time.Now().Add(-time.Hour)))
	if err := file.Update(t.Context(), adding("F")); err == nil || !strings.Contains(err.Error(), ".lock was left by a run that crashed") {
		t.Errorf("with a stale lock, Update gives %v", err)
	}
}

func TestAnUpdateNeedsItsDirectory(t *testing.T) {
	file := &baseline.File{Path: filepath.Join(t.TempDir(), "gone", baseline.Name)}
	if err := file.Update(t.Context(), adding("F")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("Update gives %v", err)
	}
}
