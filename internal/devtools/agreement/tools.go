package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// An issue is a finding of either tool, with its file relative to the module.
type issue struct {
	linter, file string
	line         int
	message      string
}

func (i issue) String() string {
	return fmt.Sprintf("%s %s:%d: %q", i.linter, i.file, i.line, i.message)
}

// tools has the flags that say how to run the two programs.
type tools struct{ oracle, qualitygate, keep, skip string }

// run gives the findings of both tools.
func (t tools) run(config string) (theirs, ours []issue, err error) {
	if config, err = filepath.Abs(config); err != nil {
		return nil, nil, err
	}
	if theirs, err = t.theirs(config); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", t.oracle, err)
	}
	if ours, err = t.ours(config); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", t.qualitygate, err)
	}
	return theirs, ours, nil
}

func (t tools) theirs(config string) ([]issue, error) {
	out, err := t.askOracle(config)
	if err != nil {
		return nil, err
	}
	var report struct {
		Issues []struct {
			FromLinter, Text string
			Pos              token.Position
		}
	}
	if err := json.Unmarshal(out, &report); err != nil {
		return nil, err
	}

	var issues []issue
	for _, i := range report.Issues {
		if !slices.Contains(strings.Split(t.skip, ","), i.FromLinter) {
			issues = append(issues, issue{i.FromLinter, filepath.ToSlash(relative(config, i.Pos.Filename)), i.Pos.Line, relative(config, i.Text)})
		}
	}
	return issues, nil
}

// askOracle gives golangci-lint's report, with nothing capped or merged.
func (t tools) askOracle(config string) ([]byte, error) {
	ask := func() ([]byte, error) {
		return output(config, t.oracle, "run", "--config", config, "--timeout=0", "--allow-parallel-runners", "--fix=false",
			"--uniq-by-line=false", "--max-issues-per-linter=0", "--max-same-issues=0", "--path-mode=abs",
			"--show-stats=false", "--output.text.path=stderr", "--output.json.path=stdout", "./...")
	}
	if t.keep == "" {
		return ask()
	}

	kept := filepath.Join(t.keep, filepath.Base(filepath.Dir(config))+filepath.Base(config)+".json")
	if out, err := os.ReadFile(kept); err == nil {
		return out, nil
	}
	out, err := ask()
	if err != nil {
		return nil, err
	}
	return out, os.WriteFile(kept, out, 0o644)
}

func (t tools) ours(config string) ([]issue, error) {
	out, err := output(config, t.qualitygate, "--golangci", config, "--skip", strings.TrimSuffix("gate,"+t.skip, ","), "--format", "json", "./...")
	if err != nil {
		return nil, err
	}
	var report struct {
		Findings []struct {
			Linter, Check, File, Message string
			Line                         int
		}
	}
	if err := json.Unmarshal(out, &report); err != nil {
		return nil, err
	}

	var issues []issue
	unformatted := map[issue]bool{}
	for _, f := range report.Findings {
		// golangci-lint has a cap that no flag lifts: one hunk of a file for each formatter.
		if f.Message == "File is not properly formatted" {
			file := issue{linter: f.Linter, file: f.File}
			if unformatted[file] {
				continue
			}
			unformatted[file] = true
		}

		switch f.Linter {
		case "":
			continue // It is about one of our own directives.
		case "govet", "staticcheck":
			f.Message = f.Check + ": " + f.Message
		}
		issues = append(issues, issue{f.Linter, f.File, f.Line, relative(config, f.Message)})
	}
	return issues, nil
}

// output runs a tool beside the config. Both tools exit with 1 when they find something.
func output(config, program string, args ...string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir = filepath.Dir(config)
	out, err := cmd.Output()

	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case !exited:
		return out, err
	case exit.ExitCode() == 1:
		return out, nil
	}
	return nil, fmt.Errorf("%w: %s", err, bytes.TrimSpace(exit.Stderr))
}

// relative shortens the paths in a text to start at the config's directory.
func relative(config, text string) string {
	return strings.ReplaceAll(text, filepath.Dir(config)+string(filepath.Separator), "")
}
