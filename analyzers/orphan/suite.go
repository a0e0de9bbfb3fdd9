package orphan

import (
	"go/ast"
	"path"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/source"
)

// suiteDirs are the usual names of directories that hold only tests and their helpers.
var suiteDirs = strings.Fields("e2e test tests testing integration acceptance conformance smoke")

// isTestSuite reports whether a package exists for its own tests, as one of
// end-to-end tests does. The tests of an ordinary package exist for the package.
func isTestSuite(pkg *source.Package) bool {
	if !slices.ContainsFunc(pkg.Files, hasTests) {
		return false
	}

	helpers := members(pkg)
	if !slices.ContainsFunc(helpers, offersSomething) {
		return true
	}
	if slices.Contains([]string{"e2e", "test", "tests"}, path.Base(pkg.Rel())) {
		return true
	}

	// With cart.go and cart_test.go, the one is what the other tests.
	if slices.ContainsFunc(helpers, func(f *source.File) bool { return pkg.File(strings.TrimSuffix(f.Path, ".go")+"_test.go") != nil }) {
		return false
	}
	words := strings.FieldsFunc(pkg.Rel(), func(r rune) bool { return r == '/' || r == '_' || r == '-' })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(suiteDirs, word) }) ||
		slices.ContainsFunc(helpers, importsTesting)
}

func hasTests(file *source.File) bool {
	return file.Test && slices.ContainsFunc(declarations(file), func(d declaration) bool {
		return slices.ContainsFunc([]string{"Test", "Benchmark", "Fuzz", "Example"}, func(prefix string) bool { return strings.HasPrefix(d.ident.Name, prefix) })
	})
}

// offersSomething reports whether an importer could gain anything from the file.
func offersSomething(file *source.File) bool {
	return slices.ContainsFunc(declarations(file), func(d declaration) bool { return d.exported() || d.ident.Name == "init" })
}

func importsTesting(file *source.File) bool {
	return slices.ContainsFunc(file.Syntax().Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"testing"` })
}
