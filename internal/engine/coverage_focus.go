package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/render"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// focus picks the files to judge.
func (r *coverageRun) focus() error {
	r.judged = r.scope
	if r.Files == nil {
		return nil
	}

	chosen, err := r.chooseFiles(r.scope, r.Files)
	if err != nil {
		return err
	}
	r.judged, r.unjudged = r.scope.Only(chosen), slices.DeleteFunc(source.Files(r.set.Selected), chosen)
	return nil
}

// chooseFiles reads the globs of --file, which start from the working directory.
func (j *job) chooseFiles(s *scope.Scope, globs []string) (func(*source.File) bool, error) {
	var rels, patterns []string
	for _, f := range s.Files {
		rels = append(rels, source.Rel(j.Dir, f.Path))
	}

	for _, given := range globs {
		pattern := filepath.ToSlash(source.Rel(j.Dir, source.Abs(j.Dir, given)))
		if given == "" || len(glob.Unmatched([]string{pattern}, rels)) > 0 {
			return nil, fmt.Errorf("--file %q matches no file that counts%s", given, glob.Hint(pattern, rels))
		}
		patterns = append(patterns, pattern)
	}
	return func(f *source.File) bool { return glob.Any(patterns, source.Rel(j.Dir, f.Path)) }, nil
}

// rowsByFile reports whether the user has asked for so little that the table can show files.
func (r *coverageRun) rowsByFile() bool {
	return r.Files != nil || len(r.set.Selected) == 1 && len(r.Patterns) > 0 && r.Patterns[0] != "./..."
}

// fileAndLine also takes the column that a finding has.
var fileAndLine = regexp.MustCompile(`^(.+?):(\d{1,9})(?::\d+)?:?$`)

// findTests names the tests that reach a line. It fails if none does.
func (r *coverageRun) findTests(ctx context.Context) error {
	f, items, err := r.itemsAt(*r.TestsFor)
	if err != nil {
		return fmt.Errorf("--tests-for %s: %w", *r.TestsFor, err)
	}

	data, err := r.gather(ctx)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(data.Runs, func(run record.Run) bool { return !run.PerTest }) {
		return errors.New("--tests-for: the data does not say which tests reach a line: save it with --per-test")
	}

	tests := data.Files[f.Key].TestsOf(items...)
	r.report.Formats = map[string]report.Format{}
	render.SummarizeTestsFor(r.report, r.set, tests, r.request.Flags.Without("run", "count").Words())

	r.report.Failures = data.Failures()
	r.report.Verdict = spelling.Count(len(tests), "test") + " for " + *r.TestsFor
	if len(tests) == 0 {
		r.report.Failures = append(r.report.Failures, "no test reaches "+*r.TestsFor)
	}
	return nil
}

func (r *coverageRun) itemsAt(place string) (*scope.File, []int, error) {
	m := fileAndLine.FindStringSubmatch(strings.TrimSpace(place))
	if m == nil {
		return nil, nil, errors.New("want FILE:LINE")
	}
	i := slices.IndexFunc(r.scope.Files, func(f *scope.File) bool { return f.Path == source.Abs(r.Dir, m[1]) })
	if i < 0 {
		return nil, nil, errors.New("the file is not among those that count")
	}

	line, _ := strconv.Atoi(m[2]) // these are digits
	items := (&verdict.File{File: r.scope.Files[i]}).ItemsAt(line)
	if items == nil {
		return nil, nil, errors.New("the line has no code that can run")
	}
	return r.scope.Files[i], items, nil
}
