package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Each config on the lanes' pages is valid, and those of the kinds of step are
// the ones that the scripts run.
func TestLanesPagesHaveWorkingExamples(t *testing.T) {
	t.Parallel()
	read := func(pattern string) (text string) {
		paths, _ := filepath.Glob(filepath.Join("..", "..", pattern))
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			text += string(data)
		}
		return text
	}

	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```")
	for _, example := range examples.FindAllStringSubmatch(read("docs/lanes*.md"), -1) {
		table := exec.CommandContext(t.Context(), "qualitygate", "run")
		table.Dir = t.TempDir()
		if err := os.WriteFile(filepath.Join(table.Dir, ".qualitygate.yaml"), []byte(example[1]), 0o666); err != nil {
			t.Fatal(err)
		}
		if out, err := table.CombinedOutput(); err != nil {
			t.Errorf("%s\n%s", example[1], out)
		}
	}

	worked := examples.FindAllStringSubmatch(read("docs/lanes-steps.md"), -1)
	if len(worked) != 3 {
		t.Errorf("%d worked examples, want 3", len(worked))
	}
	for _, example := range worked {
		if !strings.Contains(read("testdata/script/lanes/*.txtar"), example[1]) {
			t.Errorf("no script runs this example:\n%s", example[1])
		}
	}
}
