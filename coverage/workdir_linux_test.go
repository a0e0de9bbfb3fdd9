package coverage_test

import (
	"os"
	"testing"

	"github.com/qualitygate/qualitygate/coverage"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

func TestOpenRefusesADirectoryThatIsGone(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	testenv.Must(t, os.Remove(dir))

	_, err := coverage.Open(coverage.Request{})
	wantError(t, err, "no such file")
}
