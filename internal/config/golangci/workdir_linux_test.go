package golangci_test

import (
	"errors"
	"io/fs"
	"os"
	"testing"

	"github.com/qualitygate/qualitygate/internal/config/golangci"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

func TestNoConfigIsReadInADirectoryThatIsGone(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	testenv.Must(t, os.Remove(dir))

	_, fromFile := golangci.Load(".golangci.yml")
	_, fromSections := golangci.FromSections(nil, nil, ".qualitygate.yaml")
	if !errors.Is(fromFile, fs.ErrNotExist) || !errors.Is(fromSections, fs.ErrNotExist) {
		t.Errorf("got %v and %v", fromFile, fromSections)
	}
}
