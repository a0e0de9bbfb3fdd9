package measure

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// test runs go test in each project, and says what failed.
func (r runner) test(ctx context.Context) (shard record.Shard, failure string, err error) {
	packages, shard := r.share()
	t := &tally{runner: r, ours: map[string]bool{}, done: map[string]bool{}}
	for _, pkg := range packages {
		t.ours[pkg.ImportPath] = true
	}
	var failed []string
	for _, p := range r.scope.Set.Projects {
		names, broken := t.testProject(ctx, p, packages)
		failed, err = append(failed, names...), errors.Join(err, broken)
	}
	if failed != nil {
		failure = fmt.Sprintf("tests failed in %s: %s", spelling.Count(len(failed), "package"), strings.Join(failed, ", "))
	}
	return shard, failure, err
}

// share deals out the packages that have tests, in turn and in an order that is
// the same on every platform, and then the others, which go test only vets.
func (r runner) share() ([]*source.Package, record.Shard) {
	packages, shard := slices.Clone(r.scope.Set.Selected), r.Shard
	if shard.Count > 0 {
		slices.SortFunc(packages, func(a, b *source.Package) int { return strings.Compare(a.ImportPath, b.ImportPath) })
		suite := sha256.New()
		turns := map[bool]int{}
		packages = slices.DeleteFunc(packages, func(pkg *source.Package) bool {
			fmt.Fprintln(suite, pkg.ImportPath)
			tested := slices.ContainsFunc(pkg.Files, func(f *source.File) bool { return f.Test })
			turns[tested]++
			return (turns[tested]-1)%shard.Count != shard.Index-1
		})
		shard.Suite = fmt.Sprintf("%.8x", suite.Sum(nil))
	}
	return slices.DeleteFunc(packages, func(pkg *source.Package) bool { return !r.build.Listed[pkg] }), shard
}

// A tally follows the lines in which go test gives each package's result. A test
// may print such lines too, so they only explain the exit status.
type tally struct {
	runner
	// These are sets of import paths. The last two are of one project.
	ours, done     map[string]bool
	failed, broken map[string]bool
}

// testProject gives the packages whose tests have failed.
func (t *tally) testProject(ctx context.Context, p *source.Project, packages []*source.Package) ([]string, error) {
	args := []string{"go", "test"}
	for _, pkg := range packages {
		if pkg.Module.Project == p {
			args = append(args, pkg.ImportPath)
		}
	}
	if len(args) == 2 {
		return nil, nil
	}
	t.show()
	t.failed, t.broken = map[string]bool{}, map[string]bool{}
	out := t.lines(t.read)
	cmd := shell.Command{Args: append(args, t.once().Words()...), Dir: t.scope.Dir(p), Env: t.withOverlay(t.scope.Env(p)), Stdout: out, Stderr: out}
	status, err := cmd.Run(ctx)
	out.flush()
	switch {
	case status == 0:
		return nil, err
	case len(t.broken) > 0:
		err = fmt.Errorf("go test could not build or vet %s: see its output above", strings.Join(slices.Sorted(maps.Keys(t.broken)), ", "))
	case len(t.failed) == 0:
		err = fmt.Errorf("go test exited with status %d: see its output above", status)
	}
	return slices.Sorted(maps.Keys(t.failed)), err
}

func (t *tally) show() {
	t.Progress.Set("testing: %d of %s done", len(t.done), spelling.Count(len(t.ours), "package"))
}

var resultLine = regexp.MustCompile(`^(ok  |FAIL|\?   )\t(\S+)( \[(?:build|setup) failed\])?`)

// read takes note of a line, and says whether to pass it on.
func (t *tally) read(line string) bool {
	event := struct{ Output string }{line}
	if strings.HasPrefix(line, "{") {
		_ = json.Unmarshal([]byte(line), &event) // a test may print any line
	}
	m := resultLine.FindStringSubmatch(event.Output)
	if m == nil || !t.ours[m[2]] {
		return true
	}
	t.done[m[2]] = true
	t.show()
	switch {
	case m[3] != "":
		t.broken[m[2]] = true
	case m[1] == "FAIL":
		t.failed[m[2]] = true
	}
	return line[0] != '?' // the report says more of a package without tests
}

// maxLine is the length at which a line is broken, so that memory stays bounded.
const maxLine = 1 << 20

// A lineWriter passes on whole lines, in which the overlay's files have the
// names of the user's own.
type lineWriter struct {
	out     io.Writer
	names   *strings.Replacer
	keep    func(line string) bool
	partial []byte
}

func (r runner) lines(keep func(line string) bool) *lineWriter {
	return &lineWriter{out: r.Progress.Above(r.Output), names: r.overlay.names(), keep: keep}
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		if w.partial = append(w.partial, piece...); piece[len(piece)-1] == '\n' || len(w.partial) >= maxLine {
			w.flush()
		}
	}
	return len(p), nil
}

// flush ignores errors, since a log that nobody reads must not stop the tests.
func (w *lineWriter) flush() {
	if line := string(w.partial); line != "" && w.keep(line) {
		fmt.Fprintln(w.out, w.names.Replace(strings.TrimSuffix(line, "\n")))
	}
	w.partial = w.partial[:0]
}
