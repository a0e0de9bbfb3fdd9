package measure

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/shell"
	"github.com/qualitygate/qualitygate/internal/source"
)

// test runs go test in each project, and says what failed.
func (r runner) test(ctx context.Context) (shard record.Shard, failure string, err error) {
	packages, shard := r.share()
	t := &tally{runner: r, pending: map[string]bool{}, total: len(packages)}
	for _, pkg := range packages {
		t.pending[pkg.ImportPath] = true
	}
	var errs []error
	for _, p := range r.scope.Set.Projects {
		errs = append(errs, t.testProject(ctx, p, packages))
	}
	if t.failed != nil {
		slices.Sort(t.failed)
		failure = fmt.Sprintf("tests failed in %s: %s", report.Count(len(t.failed), "package"), strings.Join(t.failed, ", "))
	}
	return shard, failure, errors.Join(errs...)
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

// A tally follows the lines in which go test gives each package's result.
type tally struct {
	runner
	total          int
	pending        map[string]bool
	failed, broken []string
}

func (t *tally) testProject(ctx context.Context, p *source.Project, packages []*source.Package) error {
	args := []string{"go", "test"}
	for _, pkg := range packages {
		if pkg.Module.Project == p {
			args = append(args, pkg.ImportPath)
		}
	}
	if len(args) == 2 {
		return nil
	}
	t.show()
	out, failed := t.lines(t.read), len(t.failed)
	t.broken = nil
	cmd := shell.Command{Args: append(args, t.once().Words()...), Dir: t.scope.Dir(p), Env: append(t.scope.Env(p), t.goflags()), Stdout: out, Stderr: out}
	status, err := cmd.Run(ctx)
	out.flush()
	switch {
	case t.broken != nil:
		slices.Sort(t.broken)
		return fmt.Errorf("go test could not build or vet %s: see its output above", strings.Join(t.broken, ", "))
	case status != 0 && len(t.failed) == failed:
		return fmt.Errorf("go test exited with status %d: see its output above", status)
	}
	return err
}

func (t *tally) show() {
	t.Progress.Set("testing: %d of %s done", t.total-len(t.pending), report.Count(t.total, "package"))
}

var resultLine = regexp.MustCompile(`^(ok  |FAIL|\?   )\t(\S+)( \[(?:build|setup) failed\])?`)

// read takes note of a line, and says whether to pass it on.
func (t *tally) read(line string) bool {
	event := struct{ Output string }{line}
	if strings.HasPrefix(line, "{") {
		_ = json.Unmarshal([]byte(line), &event) // a test may print any line
	}
	m := resultLine.FindStringSubmatch(event.Output)
	if m == nil || !t.pending[m[2]] {
		return true
	}
	delete(t.pending, m[2])
	t.show()
	switch {
	case m[3] != "":
		t.broken = append(t.broken, m[2])
	case m[1] == "FAIL":
		t.failed = append(t.failed, m[2])
	}
	return line[0] != '?' // the report says more of a package without tests
}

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
		if w.partial = append(w.partial, piece...); piece[len(piece)-1] == '\n' {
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
