package plan

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/parallel"
	"github.com/qualitygate/qualitygate/internal/shell"
	"github.com/qualitygate/qualitygate/internal/source"
)

// checkLane is the lane of a project that declares none. The file is that of
// --config, which the gates must then be given too.
func checkLane(root, file string, cfg *config.Config) lanes.Lane {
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
	if snapshots, _ := os.ReadDir(filepath.Join(root, cfg.Contracts.Dir)); len(snapshots)+len(cfg.Contracts.Commands) > 0 {
		commands = append(commands, lanes.Command{Name: "contracts", Run: "qualitygate contracts --check" + flag})
	}
	commands = append(commands, lanes.Command{Name: "docs and credentials", Run: "qualitygate release --only docs,credentials" + flag})
	lane := lanes.Lane{
		When: "before every push", KeepGoing: true,
		Needs: lanes.Needs{Programs: []string{"go"}},
		// What fetches private modules, and tells git which directories to trust.
		Keep: []string{"~/.netrc", "~/.gitconfig", "~/.config/git", "~/.git-credentials"},
	}
	for _, c := range commands {
		c.Assert = &lanes.Assert{} // a gate's exit status is its verdict
		lane.Steps = append(lane.Steps, lanes.Step{Command: c})
	}
	return lane
}

// formatted is gofmt -l for the source set: gofmt itself would enter testdata and
// vendor, and exits with 0 whatever it finds.
func formatted(ctx context.Context, c shell.Command) (status int, err error) {
	set, err := source.Open(source.Request{Dir: c.Dir})
	if err != nil {
		return 0, err
	}
	var files []*source.File
	for _, pkg := range set.Selected {
		files = append(files, pkg.Files...)
	}
	for i, fault := range parallel.Map(files, formatFault) {
		if fault != "" {
			status = 1
			fmt.Fprintf(c.Stdout, "%s: %s\n", source.Rel(c.Dir, files[i].Path), fault)
		}
	}
	return status, context.Cause(ctx)
}

func formatFault(f *source.File) string {
	text, err := os.ReadFile(f.Path)
	if err != nil {
		return err.Error()
	}
	// Line ends and a byte order mark are the checkout's, and not the author's.
	text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
	switch want, err := format.Source(text); {
	case err != nil:
		return err.Error()
	case !bytes.Equal(text, want) && !f.Generated():
		return "not formatted: run gofmt -w on it"
	}
	return ""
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
		if status, err = c.Run(ctx); status != 0 || err != nil {
			break
		}
	}
	return status, err
}
