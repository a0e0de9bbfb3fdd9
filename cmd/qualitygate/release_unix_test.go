//go:build unix

package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

func TestADirectoryThatCannotBeListedIsNoPass(t *testing.T) {
	t.Parallel()
	p := &releaseProject{t: t, dir: t.TempDir()}
	root, err := os.OpenRoot(p.dir)
	testenv.Must(t, err)
	defer root.Close()
	testenv.Must(t, root.MkdirAll(strings.Repeat(strings.Repeat("d", 200)+"/", 25), 0o777))
	_, stderr := p.release(2, "--only", "credentials")
	p.says(stderr, "file name too long")
}

func TestAuditIsInterruptedWhileTheDatabaseIsSilent(t *testing.T) {
	t.Parallel()
	asked := make(chan struct{}, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		<-r.Context().Done()
	}))
	defer server.Close()
	p := newReleaseProject(t, map[string]string{"go.mod": libraryMod, "lib.go": "package lib\n"})
	var output strings.Builder
	cmd := exec.CommandContext(t.Context(), "qualitygate", "release", "--only", "audit", "--db", server.URL)
	cmd.Dir, cmd.Env, cmd.Stderr = p.dir, p.env, &output
	testenv.Must(t, cmd.Start())
	go func() {
		<-asked
		_ = cmd.Process.Signal(os.Interrupt)
	}()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 2 {
		t.Errorf("it ended with %v, want status 2", err)
	}
	p.says(output.String(), "interrupted")
}
