package vettool

import (
	"bytes"
	"go/ast"
	"go/types"
	goversion "go/version"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/source"
)

// Before Go 1.27.2, go vet caches a package's facts-only run under the same key
// as its full run, unless in-package tests set the two apart. After `go vet ./a`,
// `go vet ./...` would then pass a's dependencies unseen. On those toolchains a
// dependency in the project is therefore checked in full, asked for or not.

// mayShareKey reports whether the toolchain has that fault and the unit is in
// one of the main modules.
func (u *unit) mayShareKey() bool {
	path, version := u.ModulePath, u.ModuleVersion
	if u.Module != nil { // from Go 1.27 on, which may leave the others out
		path, version = u.Module.Path, u.Module.Version
	}
	return goversion.Compare(toolchain(), "go1.27.2") < 0 && path != "" && version == "" &&
		!slices.ContainsFunc(u.GoFiles, func(file string) bool { return strings.HasSuffix(file, "_test.go") }) &&
		!source.PassedOver(strings.TrimPrefix(u.ImportPath, path))
}

// toolchain gives the version of the go command that started this process.
func toolchain() string {
	version, _, _ := strings.Cut(os.Getenv("GOVERSION"), " ")
	return version
}

func (u *unit) hasInPackageTests() bool {
	return slices.ContainsFunc(u.pkg.Files, func(f *source.File) bool {
		return f.Test && !external(f) && !slices.Contains(u.IgnoredFiles, f.Path)
	})
}

// forceFullRun rewrites the unit's description, a temporary file of the go command's,
// to ask for a full run.
func (u *unit) forceFullRun(path string, data []byte) error {
	u.forced = true
	return os.WriteFile(path, bytes.Replace(data, []byte(`"VetxOnly": true`), []byte(`"VetxOnly": false`), 1), 0o666)
}

// builtForTest marks a package that has test files in it, or imports one that
// does. The latter is a copy that exists for another package's external tests,
// and would repeat the findings of the original.
type builtForTest struct {
	analysis.Fact // nil, and there for its marker method
}

func markTestBuild(pass *analysis.Pass) {
	isTest := func(f *ast.File) bool { return strings.HasSuffix(pass.Fset.File(f.FileStart).Name(), "_test.go") }
	isMarked := func(pkg *types.Package) bool { return pass.ImportPackageFact(pkg, new(builtForTest)) }
	if slices.ContainsFunc(pass.Files, isTest) || slices.ContainsFunc(pass.Pkg.Imports(), isMarked) {
		pass.ExportPackageFact(new(builtForTest))
	}
}
