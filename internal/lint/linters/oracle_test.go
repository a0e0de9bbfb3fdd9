package linters_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

// TestOracle checks the fixtures' answers against the golangci-lint that the variable
// ORACLE names. With UPDATE=1 it writes that program's answers into the fixtures.
func TestOracle(t *testing.T) {
	oracle := os.Getenv("ORACLE")
	if oracle == "" {
		t.Skip("ORACLE does not name a golangci-lint")
	}
	for _, f := range fixtures(t) {
		t.Run(f.linter, func(t *testing.T) {
			dir := f.unpack(t)
			for _, variant := range f.variants() {
				if _, refused := f.file(variant + "error"); refused {
					continue
				}
				name, got := f.ask(t, oracle, dir, variant)
				if os.Getenv("UPDATE") != "" {
					f.store(t, name, got)
				}
				if want, _ := f.file(name); got != want {
					t.Errorf("%s: %s has\n%s\nbut the oracle says\n%s", f.path, name, want, got)
				}
			}
		})
	}
}

// ask runs the oracle, and gives the name and the text of the file with its answer.
func (f fixture) ask(t *testing.T, oracle, dir, variant string) (name, text string) {
	f.writeConfig(t, dir, variant)
	command := func(args ...string) []byte {
		cmd := exec.Command(oracle, args...)
		var stderr strings.Builder
		cmd.Dir, cmd.Stderr = dir, &stderr
		out, err := cmd.Output()
		if err != nil || strings.Contains(stderr.String(), "level=error") {
			t.Fatalf("%syml: %v\n%s", variant, err, &stderr)
		}
		return out
	}

	if f.formatter() {
		path := filepath.Join(dir, f.first().Name)
		testenv.Must(t, os.WriteFile(path, f.first().Data, 0o644))
		command("fmt", path)
		formatted, err := os.ReadFile(path)
		testenv.Must(t, err)
		return variant + "golden", string(formatted)
	}

	var report struct {
		Issues []struct {
			FromLinter, Text string
			Pos              struct {
				Filename string
				Line     int
			}
		}
	}
	out := command("run", "--allow-parallel-runners", "--issues-exit-code=0", "--show-stats=false", "--output.json.path=stdout", "./...")
	testenv.Must(t, json.Unmarshal(out, &report))
	var findings []found
	for _, issue := range report.Issues {
		if issue.FromLinter != f.linter {
			t.Fatalf("%s: %v: %s", issue.FromLinter, issue.Pos, issue.Text)
		}
		findings = append(findings, found{issue.Pos.Filename, issue.Pos.Line, issue.Text})
	}
	return variant + "want", render(dir, findings)
}

func (f fixture) writeConfig(t *testing.T, dir, variant string) {
	type object = map[string]any
	section := object{"enable": []string{f.linter}, "exclusions": object{"generated": "disable"}}
	if text, ok := f.file(variant + "yml"); ok {
		var settings object
		testenv.Must(t, yaml.Unmarshal([]byte(text), &settings))
		section["settings"] = object{f.linter: settings}
	}

	config := object{"version": "2", "issues": object{"uniq-by-line": false, "max-issues-per-linter": 0, "max-same-issues": 0}}
	if f.formatter() {
		config["formatters"] = section
	} else {
		section["default"] = "none"
		config["linters"] = section
	}
	text, err := yaml.Marshal(config)
	testenv.Must(t, err)
	testenv.Must(t, os.WriteFile(filepath.Join(dir, ".golangci.yml"), text, 0o644))
}
