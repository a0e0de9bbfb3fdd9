package depguard

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

func TestGostdHasAllOfTheStandardLibrary(t *testing.T) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	testenv.Must(t, err)
	entries, err := os.ReadDir(filepath.Join(strings.TrimSpace(string(goroot)), "src"))
	testenv.Must(t, err)

	for _, entry := range entries {
		if entry.IsDir() && !slices.Contains(standardRoots, entry.Name()) {
			t.Errorf("standardRoots lacks %s", entry.Name())
		}
	}
}
