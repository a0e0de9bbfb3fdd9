package gocmd_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
)

func TestAFailureHasItsCause(t *testing.T) {
	dir := t.TempDir()
	for in, want := range map[string]string{dir: "go list failed: go: ", filepath.Join(dir, "absent"): "absent"} {
		_, err := gocmd.Module(in).Output(t.Context(), "list")
		if _, ok := errors.AsType[*gocmd.Failure](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}

	// To be stopped says nothing about the user's code.
	ctx, cancel := context.WithCancelCause(t.Context())
	stopped := errors.New("stopped")
	cancel(stopped)
	if _, err := gocmd.Local().Output(ctx, "version"); !errors.Is(err, stopped) {
		t.Errorf("got %v", err)
	}

	t.Setenv("PATH", "")
	if _, err := gocmd.Local().Settings(t.Context(), "GOROOT"); !errors.Is(err, gocmd.ErrMissing) {
		t.Errorf("got %v", err)
	}
}

func TestAStreamThatIsCutShortGivesItsWholeValuesAndAnError(t *testing.T) {
	type value struct{ N int }
	values, err := gocmd.Decode[value]([]byte(`{"N":1} {"N":2} {"N"`))
	if err == nil || !slices.Equal(values, []value{{1}, {2}}) {
		t.Errorf("got %v, %v", values, err)
	}
}
