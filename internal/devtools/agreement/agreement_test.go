package agreement

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

var (
	oracleFlag = flag.String("oracle", "golangci-lint", "the golangci-lint to compare with")
	oursFlag   = flag.String("ours", "qualitygate", "the qualitygate to compare")
	workFlag   = flag.String("work", "", "an absolute directory for copies of the modules, and the results")
	casesFlag  = flag.String("cases", "", "pairs MODULE=CONFIG, separated by commas")
	skipFlag   = flag.String("lacking", "", "linters and settings that we lack, separated by commas")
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

// A trial is one config, in a copy of one module.
type trial struct {
	b                 *testing.B
	name, dir, config string
}

func BenchmarkAgreement(b *testing.B) {
	if *workFlag == "" || *casesFlag == "" {
		b.Fatal("-work and -cases are needed")
	}

	byCase, byLinter := table{}, table{}
	for pair := range strings.SplitSeq(*casesFlag, ",") {
		module, config, _ := strings.Cut(pair, "=")
		t := newTrial(b, module, config)
		theirs, ours := t.theirs(), t.ours()

		var diff strings.Builder
		row := byCase.row(t.name)
		compare(theirs, ours, func(i issue, o outcome) {
			row[o]++
			byLinter.row(i.linter)[o]++
			if o != same {
				fmt.Fprintln(&diff, o, i)
			}
		})
		testenv.Must(b, os.WriteFile(filepath.Join(*workFlag, t.name+".diff"), []byte(diff.String()), 0o644))
	}

	byCase.print("Case")
	byLinter.print("Linter")
	for _, linter := range slices.Sorted(maps.Keys(byLinter)) {
		row := byLinter[linter]
		if both := row[same] + row[reworded]; both < 99*max(row[missed], row[extra]) {
			b.Errorf("%s agrees on less than 99%%", linter)
		}
	}
}

// newTrial puts the config at the module's root, since its paths are relative to it.
func newTrial(b *testing.B, module, config string) trial {
	dir := filepath.Join(*workFlag, filepath.Base(module))
	if _, err := os.Stat(dir); err != nil {
		testenv.Must(b, os.CopyFS(dir, os.DirFS(module)))
	}

	owner := strings.TrimSuffix(filepath.Base(config), filepath.Ext(config))
	if owner == ".golangci" {
		owner = filepath.Base(filepath.Dir(config))
	}
	t := trial{b, filepath.Base(module) + "+" + owner, dir, filepath.Join(dir, "."+owner+filepath.Ext(config))}
	text, err := os.ReadFile(config)
	testenv.Must(b, err)
	testenv.Must(b, os.WriteFile(t.config, text, 0o644))
	return t
}

// run gives a tool's output. Both tools exit with 1 when they find something.
func (t trial) run(program string, args ...string) []byte {
	cmd := exec.Command(program, args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = t.dir, &stderr
	out, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		t.b.Errorf("%s: %s: %v\n%s", t.name, program, err, &stderr)
	}
	return out
}

// relative also shortens the paths within a message.
func (t trial) relative(text string) string {
	return strings.ReplaceAll(text, t.dir+string(filepath.Separator), "")
}

func (t trial) theirs() []issue {
	kept := filepath.Join(*workFlag, t.name+".json")
	if _, err := os.Stat(kept); err != nil {
		t.run(*oracleFlag, "run", "--config", t.config, "--timeout=0", "--allow-parallel-runners", "--fix=false",
			"--uniq-by-line=false", "--max-issues-per-linter=0", "--max-same-issues=0", "--path-mode=abs", "--output.json.path", kept, "./...")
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
	text, err := os.ReadFile(kept)
	testenv.Must(t.b, err)
	testenv.Must(t.b, json.Unmarshal(text, &report))

	var issues []issue
	for _, i := range report.Issues {
		if !slices.Contains(strings.Split(*skipFlag, ","), i.FromLinter) {
			issues = append(issues, issue{i.FromLinter, t.relative(i.Pos.Filename), i.Pos.Line, t.relative(i.Text)})
		}
	}
	return issues
}

func (t trial) ours() []issue {
	var report struct {
		Findings []struct {
			Linter, File, Message string
			Line                  int
		}
	}
	out := t.run(*oursFlag, "--golangci", t.config, "--skip", strings.TrimSuffix("gate,"+*skipFlag, ","), "--format", "json", "./...")
	if err := json.Unmarshal(out, &report); err != nil {
		t.b.Errorf("%s: %v", t.name, err)
	}

	var issues []issue
	for _, f := range report.Findings {
		issues = append(issues, issue{f.Linter, filepath.FromSlash(f.File), f.Line, t.relative(f.Message)})
	}
	return issues
}
