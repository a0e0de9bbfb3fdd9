package render

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/gotest"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

var testsFields = report.DeclareFields[testsJSON]()

// testsJSON has the packages whose tests have run, and those whose hits are from the cache.
type testsJSON struct {
	Tests struct {
		Ran    []string `json:"ran"`
		Reused []string `json:"reused"`
	} `json:"tests"`
}

// SummarizeTests says which packages have run.
func SummarizeTests(rep *report.Report, ran, reused []string) {
	var j testsJSON
	j.Tests.Ran, j.Tests.Reused = append([]string{}, ran...), append([]string{}, reused...)
	testsFields.Set(rep, j)

	if len(reused) > 0 {
		rep.Notes = append(rep.Notes, fmt.Sprintf("ran the tests of %s, and reused those of %d", spelling.Count(len(ran), "package"), len(reused)))
	}
}

var testsForFields = report.DeclareFields[testsForJSON]()

// testsForJSON has the tests that reach the line of --tests-for.
type testsForJSON struct {
	TestsFor []commandJSON `json:"testsFor"`
}

type commandJSON struct {
	Package string   `json:"package"`
	Tests   []string `json:"tests"`
	Command string   `json:"command"`
}

// plainWord matches what needs no quotes in a shell.
var plainWord = regexp.MustCompile(`^[\w./=,-]+$`)

// SummarizeTestsFor has the text report print the commands that run some tests,
// with the flags that they were run with.
func SummarizeTestsFor(rep *report.Report, set *source.Set, tests []record.Test, flags []string) {
	names := map[string][]string{}
	for _, test := range tests {
		importPath, name := test.Split()
		names[importPath] = append(names[importPath], name)
	}

	j := testsForJSON{TestsFor: []commandJSON{}}
	for _, importPath := range slices.Sorted(maps.Keys(names)) {
		words := slices.Concat([]string{"go", "test", pattern(set, importPath), "-run", gotest.Pattern(names[importPath])}, flags)
		for i, word := range words {
			if !plainWord.MatchString(word) {
				words[i] = shell.Quote(word)
			}
		}
		j.TestsFor = append(j.TestsFor, commandJSON{importPath, names[importPath], strings.Join(words, " ")})
	}
	testsForFields.Set(rep, j)

	rep.Formats["text"] = func(out *bytes.Buffer, _ *report.Report, _ report.Style) error {
		for _, c := range j.TestsFor {
			fmt.Fprintln(out, c.Command)
		}
		return nil
	}
}

// pattern names a package for the go command, by its directory if that is below ours.
func pattern(set *source.Set, importPath string) string {
	for _, pkg := range set.Selected {
		if pkg.ImportPath == importPath && source.Within(set.Dir, pkg.Dir) {
			return strings.TrimSuffix("./"+source.Rel(set.Dir, pkg.Dir), "/.")
		}
	}
	return importPath
}
