package main

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// A releaseProject is a repository for the release tests that a script cannot
// express: secrets must be put together at run time, and alerts needs a server.
type releaseProject struct {
	t   *testing.T
	dir string
	env []string
}

func newReleaseProject(t *testing.T, files map[string]string) *releaseProject {
	t.Helper()
	p := &releaseProject{t: t, dir: t.TempDir()}
	p.env = append(append(os.Environ(), goEnv(t)...), "GIT_CONFIG_GLOBAL="+os.DevNull, "QUALITYGATE_CACHE="+t.TempDir())
	p.git("init", "-q")
	p.track(files)
	return p
}

// noNetwork gives the variables that send each request for another machine to a
// proxy that refuses it. Loopback is never proxied, so a test reaches its own
// servers, and a mistake reaches neither the vulnerability database nor GitHub.
func noNetwork(t *testing.T) []string {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "tests use no network", http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)
	return []string{"HTTPS_PROXY=" + proxy.URL, "HTTP_PROXY=" + proxy.URL, "NO_PROXY=localhost"}
}

func (p *releaseProject) write(name, text string) {
	p.t.Helper()
	path := filepath.Join(p.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		p.t.Fatal(err)
	}
}

func (p *releaseProject) track(files map[string]string) {
	p.t.Helper()
	for name, text := range files {
		p.write(name, text)
	}
	p.git("add", "-A")
}

func (p *releaseProject) git(args ...string) {
	p.t.Helper()
	p.run("git", args...)
}

func (p *releaseProject) run(program string, args ...string) {
	p.t.Helper()
	cmd := exec.CommandContext(p.t.Context(), program, args...)
	cmd.Dir, cmd.Env = p.dir, p.env
	if out, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
}

// release runs the command, which must exit with status.
func (p *releaseProject) release(status int, args ...string) (stdout, stderr string) {
	p.t.Helper()
	return p.gate(status, append([]string{"release"}, args...)...)
}

func (p *releaseProject) gate(status int, args ...string) (stdout, stderr string) {
	p.t.Helper()
	var out, errOut bytes.Buffer
	cmd := exec.CommandContext(p.t.Context(), "qualitygate", args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = p.dir, p.env, &out, &errOut
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		p.t.Fatalf("qualitygate %v: %v, want status %d\n%s%s", args, err, status, &out, &errOut)
	}
	return out.String(), errOut.String()
}

// findings gives "FILE:LINE METRIC" for each finding.
func (p *releaseProject) findings(status int, args ...string) []string {
	p.t.Helper()
	stdout, _ := p.release(status, append(args, "--json")...)
	var found []string
	for _, f := range gjson.Get(stdout, "findings").Array() {
		found = append(found, f.Get("file").String()+":"+f.Get("line").String()+" "+f.Get("metric").String())
	}
	return found
}

func (p *releaseProject) says(output string, parts ...string) {
	p.t.Helper()
	for _, part := range parts {
		if !strings.Contains(output, part) {
			p.t.Errorf("the output lacks %q:\n%s", part, output)
		}
	}
}
