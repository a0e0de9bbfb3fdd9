//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

// actionStep runs the script of one of the action's steps in p, as a runner does.
func actionStep(t *testing.T, p *releaseProject, id string, env ...string) (output string, status int) {
	t.Helper()
	var action struct {
		Runs struct{ Steps []struct{ ID, Run string } }
	}
	data, err := os.ReadFile("../../action.yml")
	testenv.Must(t, err)
	testenv.Must(t, yaml.Unmarshal(data, &action))
	scripts := map[string]string{}
	for _, step := range action.Runs.Steps {
		scripts[step.ID] = step.Run
	}
	cmd := exec.CommandContext(t.Context(), testenv.Need(t, t.Name(), "bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", scripts[id])
	cmd.Dir, cmd.Env = p.dir, slices.Concat(p.env, env)
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

func TestTheActionRunsAGateWithItsArgumentsAsText(t *testing.T) {
	t.Parallel()
	p, temp := newReleaseProject(t, map[string]string{"README.md": "[a](gone.md)\n"}), t.TempDir()
	binary, err := exec.LookPath("qualitygate")
	testenv.Must(t, err)
	testenv.Must(t, os.MkdirAll(filepath.Join(temp, "qualitygate", "bin"), 0o777))
	testenv.Must(t, os.Symlink(binary, filepath.Join(temp, "qualitygate", "bin", "qualitygate")))
	out, status := actionStep(t, p, "gate", "COMMAND=release", "ARGS=--only docs\n--format json=$(id)*.json", "RUNNER_TEMP="+temp,
		"GITHUB_ENV="+temp+"/env", "GITHUB_PATH="+temp+"/path", "GITHUB_STEP_SUMMARY="+temp+"/summary")
	p.says(out, "::error title=qualitygate docs,file=README.md,line=1")
	if _, err := os.Stat(filepath.Join(p.dir, "$(id)*.json")); err != nil || status != 1 {
		t.Errorf("the status is %d, and the report: %v", status, err)
	}
}

func TestTheActionsCacheKeysFollowItsSource(t *testing.T) {
	t.Parallel()
	p := newReleaseProject(t, map[string]string{"my action/main.go": "package main\n"})
	keys := func() []string {
		file := filepath.Join(t.TempDir(), "output")
		out, status := actionStep(t, p, "key", "DIRECTORY=.", "GITHUB_ACTION_PATH="+filepath.Join(p.dir, "my action"), "GITHUB_OUTPUT="+file)
		data, _ := os.ReadFile(file)
		if status != 0 || !regexp.MustCompile(`^toolchain=go1[\w.]+\nbinary=.+\nresults=.+\n$`).Match(data) {
			t.Fatalf("the status is %d, and the outputs are %q\n%s", status, data, out)
		}
		return strings.Fields(string(data))[1:]
	}
	before := keys()
	p.write("my action/main.go", "package main // edited\n")
	if after := keys(); after[0] == before[0] || after[1] == before[1] {
		t.Errorf("the keys went from %q to %q", before, after)
	}
}
