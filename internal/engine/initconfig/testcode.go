package initconfig

import (
	"regexp"
	"slices"
	"strconv"

	"path"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
)

// helperName matches the import path of a package such as testutil, httptest or mocks.
var helperName = regexp.MustCompile(`(test|mock|fake)[^/]*$`)

// testCode gives globs for the tests, and for the packages and files that only help them.
func testCode(set *source.Set) []string {
	globs := []string{"**/*_test.go"}
	helpers := testHelpers(set)
	for _, pkg := range set.Selected {
		if helpers[pkg] {
			globs = append(globs, shape(path.Join(source.Rel(set.Root, pkg.Dir), anyText+".go")).glob())
		}
	}

	for _, f := range source.Files(set.Selected) {
		if rel := source.Rel(set.Root, f.Path); imports(f, "testing") && !glob.Any(globs, rel) {
			globs = append(globs, shape(rel).glob())
		}
	}
	return globs
}

// testHelpers finds the packages that are named as helpers are, that tests import,
// and that no production code does.
func testHelpers(set *source.Set) map[*source.Package]bool {
	files := source.Files(set.Selected)
	helpers := map[*source.Package]bool{}
	for _, pkg := range set.Selected {
		if !helperName.MatchString(pkg.ImportPath) {
			continue
		}

		importers := slices.DeleteFunc(slices.Clone(files), func(f *source.File) bool { return !imports(f, pkg.ImportPath) })
		helpers[pkg] = len(importers) > 0 && !slices.ContainsFunc(importers, func(f *source.File) bool {
			return !f.Test && !helperName.MatchString(f.Package.ImportPath)
		})
	}
	return helpers
}

func imports(f *source.File, path string) bool {
	for _, spec := range f.Syntax().Imports {
		if imported, _ := strconv.Unquote(spec.Path.Value); imported == path {
			return true
		}
	}
	return false
}
