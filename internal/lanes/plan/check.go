package plan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

// checkLane is the lane of a project that declares none. The file is that of
// --config, which the gates must then be given too.
func (p *Project) checkLane(file string, cfg *config.Config) lanes.Lane {
	flag := ""
	if file != "" {
		flag = " --config " + shell.Quote(file)
	}

	commands := []lanes.Command{
		{Name: "format", Run: "gofmt -l", Builtin: formatted},
		{Name: "build", Run: "go build ./...", Builtin: build},
		{Name: "static", Run: "qualitygate" + flag + " ./..."},
		{Name: "coverage", Run: "qualitygate coverage" + flag + ` -- "$@"`},
	}
	for _, dir := range p.contractRoots(cfg) {
		name := strings.TrimSuffix("contracts of "+source.Rel(p.set.Root, dir), " of .")
		commands = append(commands, lanes.Command{Name: name, Run: "qualitygate contracts --check" + flag, Dir: dir})
	}
	commands = append(commands, lanes.Command{Name: "docs and credentials", Run: "qualitygate release --only docs,credentials" + flag})

	lane := lanes.Lane{
		When: "before every push", KeepGoing: true,
		Needs: lanes.Needs{Programs: []string{"go"}},
		// What fetches private modules, and tells git which directories to trust.
		Keep: []string{"~/.netrc", "~/.gitconfig", "~/.config/git", "~/.git-credentials"},
	}
	for _, c := range commands {
		// The config may be that of several modules, above the one that is meant.
		c.Dir = source.Rel(p.Root, cmp.Or(c.Dir, p.set.Root))
		c.Assert = &lanes.Assert{} // a gate's exit status is its verdict
		lane.Steps = append(lane.Steps, lanes.Step{Command: c})
	}
	return lane
}

// contractRoots gives the directories that have contracts. A module or a workspace
// has one set. Outside of both, the gates check all modules below, each with its own.
func (p *Project) contractRoots(cfg *config.Config) []string {
	has := func(dir, name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}

	roots := []string{p.set.Root}
	if !has(p.set.Root, "go.mod") && !has(p.set.Root, "go.work") {
		roots = append(roots, source.ModulesBelow(p.set.Root)...)
	}
	return slices.DeleteFunc(roots, func(dir string) bool {
		snapshots, _ := os.ReadDir(filepath.Join(dir, config.Get[string](cfg, "contracts.dir")))
		return len(snapshots) == 0 && (dir != p.set.Root || cfg.Field("contracts.commands").Len() == 0)
	})
}

// formatted is gofmt -l for the source set: gofmt itself would enter testdata and
// vendor, and exits with 0 whatever it finds.
func formatted(ctx context.Context, c shell.Command) (status int, err error) {
	set, err := source.Open(source.Request{Dir: c.Dir})
	if err != nil {
		return 0, err
	}

	var faults report.Report
	faults.AddError(errors.Join(parallel.Map(source.Files(set.Selected), func(f *source.File) error {
		return formatFault(ctx, f)
	})...))
	for _, fault := range faults.RelativeProblems(c.Dir) {
		status = 1
		fmt.Fprintln(c.Stdout, fault.Error())
	}
	return status, context.Cause(ctx)
}

func formatFault(ctx context.Context, f *source.File) error {
	if ctx.Err() != nil {
		return nil // the step ends with that error
	}
	if f.Err() != nil || f.Generated() {
		return f.Err()
	}

	// Line ends and a byte order mark are the checkout's, and not the author's.
	text := bytes.ReplaceAll(bom.Trim(f.Text()), []byte("\r\n"), []byte("\n"))
	if want, _ := format.Source(text); !bytes.Equal(text, want) { // the file parses
		return finding.Problemf(f.Path, 0, "not formatted: run gofmt -w on it")
	}
	return nil
}

// build builds the modules that the gates check, and leaves no binary behind.
func build(ctx context.Context, c shell.Command) (status int, err error) {
	set, err := source.Open(source.Request{Dir: c.Dir})
	if err != nil {
		return 0, err
	}

	for _, m := range set.Modules() {
		c.Line, c.Args, c.Dir = "", []string{"go", "build", "-o", os.DevNull, "./..."}, m.Dir
		c.Env = append(slices.Clip(c.Env), "GOWORK="+cmp.Or(m.Project.Work, "off"))
		exit, err := c.Run(ctx)
		if err != nil {
			return 0, err
		}
		status = max(status, exit)
	}
	return status, nil
}
