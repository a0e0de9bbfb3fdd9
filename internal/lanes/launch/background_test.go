package launch_test

import (
	"errors"
	"io/fs"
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
