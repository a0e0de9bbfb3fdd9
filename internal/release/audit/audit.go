// Package audit finds the known vulnerabilities that production code reaches,
// with the scanner of govulncheck.
package audit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/vuln/scan"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/release"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A message is one value of the scanner's JSON stream.
type message struct {
	SBOM    *struct{ Modules []struct{} }
	OSV     *advisory
	Finding *exposure
}

type advisory struct {
	ID, Summary string
	Aliases     []string
}

// An exposure is a vulnerability that is required, imported or called.
type exposure struct {
	OSV   string
	Fixed string `json:"fixed_version"`
	// Trace begins at the vulnerable code. For a call it leads back to an entry point.
	Trace []frame
}

type frame struct {
	Module, Version, Package, Function, Receiver string
	Position                                     struct {
		Filename     string
		Line, Column int
	}
}

func (f frame) symbol() string {
	return strings.TrimPrefix(strings.TrimPrefix(f.Receiver, "*")+"."+f.Function, ".")
}

// Check scans the modules' packages, without their tests, under the build tags.
func Check(ctx context.Context, modules []*source.Module, opts release.Audit, tags string) (release.Result, error) {
	var result release.Result
	if err := checkLocal(opts.DB); err != nil {
		return result, err
	}

	required := 0
	for _, m := range modules {
		messages, err := run(ctx, m, opts.DB, tags)
		if err != nil {
			return result, err
		}
		advisories, exposures := map[string]advisory{}, map[string][]exposure{}
		for _, msg := range messages {
			switch {
			case msg.SBOM != nil:
				required += len(msg.SBOM.Modules)
			case msg.OSV != nil:
				advisories[msg.OSV.ID] = *msg.OSV
			case msg.Finding != nil:
				exposures[msg.Finding.OSV] = append(exposures[msg.Finding.OSV], *msg.Finding)
			}
		}
		for _, id := range slices.Sorted(maps.Keys(exposures)) {
			report(&result, m, advisories[id], exposures[id], opts.Ignore)
		}
	}
	result.Detail = spelling.Count(required, "module") + ", with the standard library"
	return result, nil
}

// checkLocal refuses a directory that is no database. The scanner would take it
// for one that knows of no vulnerability.
func checkLocal(db string) error {
	u, err := url.Parse(db)
	if err != nil {
		return err
	}
	if u.Scheme != "file" {
		return nil
	}

	dir := u.Path
	if runtime.GOOS == "windows" {
		dir = strings.TrimPrefix(dir, "/")
	}
	if _, err := os.Stat(filepath.Join(dir, "index", "modules.json")); err == nil {
		return nil
	}
	if entries, _ := fs.Glob(os.DirFS(dir), "*-*.json"); entries == nil {
		return fmt.Errorf("there is no vulnerability database at %s: it has neither index/modules.json nor any ID.json", db)
	}
	return nil
}

// goRelease matches a Go version without the suffix of a custom build, as in
// go1.26.1-X:jsonv2. With one, the scanner would pass over the standard library.
var goRelease = regexp.MustCompile(`go\d+\.\d+(?:\.\d+|(?:beta|rc)\d+)?`)

// environment gives the scanner's, which runs the go command itself.
func environment(ctx context.Context, m *source.Module) ([]string, error) {
	// The scanner would ask in our directory, and the module may choose another toolchain.
	settings, err := gocmd.Command{Dir: m.Dir, Env: m.Project.Env()}.Settings(ctx, "GOVERSION", "GOFLAGS")
	if err != nil {
		return nil, err
	}
	version := goRelease.FindString(settings["GOVERSION"])
	if version == "" {
		return nil, errors.New("`go env GOVERSION` names no release of Go, so the standard library cannot be looked up")
	}

	flags := strings.Join(append([]string{settings["GOFLAGS"]}, settings.Readonly()...), " ")
	return append(m.Project.Env(), "PWD="+m.Dir, "GOVERSION="+version, "GOFLAGS="+flags), nil
}

func run(ctx context.Context, m *source.Module, db, tags string) ([]message, error) {
	env, err := environment(ctx, m)
	if err != nil {
		return nil, err
	}

	var stdout, stderr bytes.Buffer
	cmd := scan.Command(ctx, "-C", m.Dir, "-db", db, "-tags", tags, "-format", "json", "./...")
	cmd.Stdout, cmd.Stderr, cmd.Env = &stdout, &stderr, env
	if err := cmd.Start(); err != nil {
		return nil, err
	}

	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	select {
	case <-ctx.Done(): // which the scanner ignores while it connects, and while it builds its call graph
		return nil, context.Cause(ctx)
	case err = <-done:
	}
	if err != nil {
		return nil, fmt.Errorf("cannot scan %s with the database %s: %s", m.Path, db, strings.TrimSpace(err.Error()+"\n"+stderr.String()))
	}
	return gocmd.Decode[message](stdout.Bytes())
}

// report makes one finding of all the calls that reach a vulnerability.
func report(result *release.Result, m *source.Module, a advisory, exposures []exposure, ignore []string) {
	first := exposures[0]
	calls := slices.DeleteFunc(exposures, func(e exposure) bool { return e.Trace[0].Function == "" })
	switch {
	case len(calls) == 0:
		result.Notes = append(result.Notes, fmt.Sprintf("%s is in %s@%s, and no production code reaches it", a.ID, first.Trace[0].Module, first.Trace[0].Version))
		return
	case slices.ContainsFunc(ignore, func(id string) bool { return id == a.ID || slices.Contains(a.Aliases, id) }):
		result.Allowed++
		return
	}

	slices.SortFunc(calls, func(a, b exposure) int {
		return cmp.Or(a.caller(m).Compare(b.caller(m).Place), cmp.Compare(a.target(), b.target()))
	})

	first = calls[0]
	f := finding.Finding{Place: first.caller(m).Place, Symbol: first.caller(m).Symbol, Metric: a.ID, Remedy: first.remedy(),
		Message: strings.TrimSuffix(fmt.Sprintf("reaches %s, which has %s in %s@%s (%s): %s", first.target(), a.ID,
			first.Trace[0].Module, first.Trace[0].Version, first.fix(), a.Summary), ": ")}
	for _, call := range calls[1:] {
		f.Related = append(f.Related, call.caller(m))
	}
	result.Findings = append(result.Findings, f)
}

func (e exposure) target() string { return e.Trace[0].Package + "." + e.Trace[0].symbol() }

// caller gives the last call in m on the way to the vulnerable code.
func (e exposure) caller(m *source.Module) finding.Related {
	call := finding.Related{Place: finding.Place{File: filepath.Join(m.Dir, "go.mod")}, Message: "reaches " + e.target()}
	for _, f := range slices.Backward(e.Trace) {
		if at := f.Position; f.Module == m.Path {
			call.Place = finding.Place{File: filepath.Join(m.Dir, cmp.Or(at.Filename, "go.mod")), Line: at.Line, Column: at.Column}
			call.Symbol = f.Function
		}
	}
	return call
}

func (e exposure) fix() string {
	if e.Fixed == "" {
		return "no fix yet"
	}
	return "fixed in " + e.Fixed
}

func (e exposure) remedy() string {
	switch {
	case e.Fixed == "":
		return "avoid the call, or accept the risk in release.audit.ignore"
	case e.Trace[0].Module == "stdlib":
		return "build with Go " + strings.TrimPrefix(e.Fixed, "v") + " or later"
	}
	return "run `go get " + e.Trace[0].Module + "@" + e.Fixed + "`"
}
