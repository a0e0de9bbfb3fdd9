package analyzers_test

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/analysis/multichecker"

	"github.com/qualitygate/qualitygate/analyzers"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

const asMultichecker = "QUALITYGATE_TEST_MULTICHECKER"

// TestMain lets the test binary be the program that the package comment shows.
func TestMain(m *testing.M) {
	if os.Getenv(asMultichecker) != "" {
		cfg, err := analyzers.Load(os.Getenv(asMultichecker))
		if err != nil {
			log.Fatal(err)
		}
		multichecker.Main(analyzers.New(cfg)...)
	}
	m.Run()
}

// run gives the output and exit status of a command that starts the multichecker.
func run(t *testing.T, dir, cgo string, command ...string) (string, int) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), asMultichecker+"="+dir, "CGO_ENABLED="+cgo, "GOWORK=off")
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func self(t *testing.T) string {
	t.Helper()
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

var diagnostic = regexp.MustCompile(`\w+\.go:\d+:\d+: \w.*`)

func TestStockDriversReportEachFileOnce(t *testing.T) {
	want := []string{
		"cart.go:4:6: exported function Plain has no doc comment",
		"cart_test.go:3:1: inside has cyclomatic complexity 2, limit 1",
		"external_test.go:3:1: outside has cyclomatic complexity 2, limit 1",
		"native.go:6:6: exported function Native has no doc comment",
		"slow_test.go:5:1: slow has cyclomatic complexity 2, limit 1",
		"tagged.go:5:6: exported function Tagged has no doc comment",
	}
	for _, c := range []struct {
		name, cgo string
		command   []string
	}{
		{"multichecker", "0", []string{self(t), "./..."}},
		{"multichecker with cgo", "1", []string{self(t), "./..."}},
		{"go vet with cgo", "1", []string{"go", "vet", "-vettool=" + self(t), "./..."}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if c.cgo == "1" {
				testenv.Need(t, t.Name(), "gcc")
			}
			dir := t.TempDir()
			extract(t, "unbuilt", dir)
			out, status := run(t, dir, c.cgo, c.command...)
			got := diagnostic.FindAllString(out, -1)
			slices.Sort(got)
			if diff := cmp.Diff(want, got); diff != "" || status == 0 {
				t.Errorf("exit status %d, findings (-want +got):\n%s\n%s", status, diff, out)
			}
		})
	}
}

func TestMulticheckerDoesNotPassWhatItCannotRead(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "go.mod"), goMod)
	write(t, filepath.Join(dir, "shop.go"), "// Package shop sells things.\npackage shop\n")
	write(t, filepath.Join(dir, "broken.go"), "//go:build rare\n\npackage shop\n\nfunc {\n")
	// The driver takes this one.
	write(t, filepath.Join(dir, "deep.go"), "package shop\nvar _ = "+strings.Repeat("[]any{", 1001)+strings.Repeat("}", 1001))
	out, status := run(t, dir, "0", self(t), "./...")
	if status != 1 || !strings.Contains(out, "broken.go:5:6: syntax error") || !strings.Contains(out, "deep.go:2:1: the declaration nests") {
		t.Errorf("exit status %d, want 1 and both errors:\n%s", status, out)
	}
}
