package plan_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/lanes/plan"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

// project writes a module with a config, and gives its directory.
func project(t *testing.T, config string) string {
	t.Helper()
	t.Setenv(cachedir.Variable, t.TempDir())
	dir := t.TempDir()
	for name, text := range map[string]string{".qualitygate.yaml": config, "go.mod": "module example.com/m\n", "m.go": "package   m\n"} {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	return dir
}

func TestAnInterruptEndsTheBuiltInSteps(t *testing.T) {
	dir := project(t, "")
	p, err := plan.Open(record.Request{Dir: dir})
	testenv.Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()

	for _, step := range p.Lanes["check"].Steps[:2] {
		var out strings.Builder
		if _, err := step.Builtin(ctx, shell.Command{Dir: dir, Stdout: &out, Stderr: io.Discard}); !errors.Is(err, context.Canceled) || out.Len() > 0 {
			t.Errorf("%s printed %q, and ended with %v", step.Name, &out, err)
		}
	}
}

func TestARunDoesNotBeginOnceItsConfigIsGone(t *testing.T) {
	dir := project(t, "lanes: {a: {steps: [{run: echo}]}}")
	p, err := plan.Make(record.Request{Dir: dir, All: true})
	testenv.Must(t, err)
	testenv.Must(t, os.Remove(filepath.Join(dir, ".qualitygate.yaml")))

	if err := p.Begin(t.Context(), &record.Run{}); err == nil || !strings.Contains(err.Error(), ".qualitygate.yaml") {
		t.Errorf("got %v", err)
	}
}

func TestAMachineWithoutACacheIsToldWhatToSet(t *testing.T) {
	dir := project(t, "")
	for _, name := range []string{cachedir.Variable, "HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"} {
		t.Setenv(name, "")
	}
	if _, err := plan.Open(record.Request{Dir: dir}); err == nil || !strings.Contains(err.Error(), "set "+cachedir.Variable) {
		t.Errorf("got %v", err)
	}
}
