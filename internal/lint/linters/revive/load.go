package revive

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/mgechev/revive/lint"
	reviverule "github.com/mgechev/revive/rule"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/physical"
)

// typedRules has the rules that read types.
var typedRules = []string{
	"context-keys-type", "epoch-naming", "errorf", "inefficient-map-lookup", "modifies-value-receiver",
	"range-val-address", "string-of-int", "time-equal", "time-naming", "unexported-return",
	"unhandled-error", "var-declaration",
}

// A loadedPackage is a pass as the library's rules take it.
type loadedPackage struct {
	pass  *analysis.Pass
	fset  *token.FileSet
	pkg   *lint.Package
	files []*lint.File
}

// set assigns to an unexported field. The library has no way to build a package
// from syntax that is parsed already.
func set(target any, name string, value any) {
	field := reflect.ValueOf(target).Elem().FieldByName(name)
	reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().Set(reflect.ValueOf(value))
}

func (l *linter) load(pass *analysis.Pass) (*loadedPackage, error) {
	view := physical.Of(pass)
	p := &loadedPackage{pass: pass, fset: view.Fset, pkg: new(lint.Package)}

	byName := map[string]*lint.File{}
	var syntax []*ast.File
	for i, path := range view.Paths {
		text, err := pass.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if isGenerated(text) {
			continue
		}
		byName[path] = &lint.File{Name: path, Pkg: p.pkg, AST: pass.Files[i]}
		set(byName[path], "content", text)
		p.files, syntax = append(p.files, byName[path]), append(syntax, pass.Files[i])
	}

	set(p.pkg, "fset", view.Fset)
	set(p.pkg, "files", byName)
	set(p.pkg, "goVersion", l.config.GoVersion)
	set(p.pkg, "sortable", sortable(syntax))

	// With an Info in place, the library never type-checks for itself.
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	if slices.ContainsFunc(l.rules, func(r lint.Rule) bool { return slices.Contains(typedRules, r.Name()) }) {
		checker := types.Config{Importer: standardImporter{pass.Pkg, l.modulePath}, Error: func(error) {}}
		checked, _ := checker.Check(pass.Pkg.Name(), view.Fset, syntax, info) // The missing imports are errors.
		set(p.pkg, "typesPkg", checked)
	}
	set(p.pkg, "typesInfo", info)
	return p, nil
}

// release empties the package, since confusing-naming keeps a pointer to it for good.
func (p *loadedPackage) release() { *p.pkg = lint.Package{} }

// isGenerated takes the marker on any line, as the library does.
func isGenerated(text []byte) bool {
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte("// Code generated ")) && bytes.HasSuffix(bytes.TrimRight(line, "\r\n"), []byte(" DO NOT EDIT.")) {
			return true
		}
	}
	return false
}

// A standardImporter gives the standard packages that a package imports. The library
// sees no others, and with all types its rules would report what it never does.
type standardImporter struct {
	pkg        *types.Package
	modulePath string
}

// Import finds a package among those that are loaded already.
func (s standardImporter) Import(path string) (*types.Package, error) {
	root, _, _ := strings.Cut(path, "/")
	standard := !strings.Contains(root, ".") && !strings.HasPrefix(path+"/", s.modulePath+"/")
	for _, p := range s.pkg.Imports() {
		if standard && p.Path() == path {
			return p, nil
		}
	}
	return nil, errors.New("not in the standard library")
}

// sortable gives the types that have the methods of sort.Interface.
func sortable(files []*ast.File) map[string]bool {
	counts, sortable := map[string]int{}, map[string]bool{}
	for _, file := range files {
		for _, decl := range file.Decls {
			method, ok := decl.(*ast.FuncDecl)
			if !ok || method.Recv == nil || !slices.Contains([]string{"Len()int", "Less(intint)bool", "Swap(intint)"}, signature(method)) {
				continue
			}
			receiver, _, _ := strings.Cut(strings.TrimPrefix(typeNames(method.Recv), "*"), "[")
			counts[receiver]++
			sortable[receiver] = counts[receiver] == 3
		}
	}
	return sortable
}

func signature(fn *ast.FuncDecl) string {
	return fn.Name.Name + "(" + typeNames(fn.Type.Params) + ")" + typeNames(fn.Type.Results)
}

func typeNames(fields *ast.FieldList) string {
	if fields == nil {
		return ""
	}
	var names strings.Builder
	for _, field := range fields.List {
		names.WriteString(strings.Repeat(types.ExprString(field.Type), max(len(field.Names), 1)))
	}
	return names.String()
}

// prepare gives the rule to apply to this package, and the files to apply it to.
// Most rules and files can be shared.
func (p *loadedPackage) prepare(r lint.Rule, arguments lint.Arguments) (lint.Rule, []*lint.File, error) {
	switch r.Name() {
	case "package-comments":
		// It remembers each package that it has seen.
		return new(reviverule.PackageCommentsRule), p.files, nil
	case "package-naming":
		// It reports once for a directory, which it remembers.
		if p.testsAnImport() {
			return r, nil, nil
		}
		fresh, err := configured(r, arguments)
		return fresh, p.files, err
	case "confusing-naming", "unnecessary-if":
		// One keeps the names that it sees, and the other edits the syntax as it goes.
		files, err := p.reparse()
		return r, files, err
	default:
		return r, p.files, nil
	}
}

// testsAnImport reports whether this is the external test of a package in its directory.
func (p *loadedPackage) testsAnImport() bool {
	return slices.ContainsFunc(p.pass.Pkg.Imports(), func(imported *types.Package) bool { return imported.Path()+"_test" == p.pass.Pkg.Path() })
}

// reparse gives private copies of the files, whose names do not lead to their declarations.
func (p *loadedPackage) reparse() ([]*lint.File, error) {
	var files []*lint.File
	for _, file := range p.files {
		syntax, err := parser.ParseFile(p.fset, file.Name, file.Content(), parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		private := *file
		private.AST = syntax
		files = append(files, &private)
	}
	return files, nil
}
