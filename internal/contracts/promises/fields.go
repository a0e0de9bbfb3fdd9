package main

import (
	"cmp"
	"errors"
	"go/ast"
	"go/constant"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

const internal = "github.com/qualitygate/qualitygate/internal/"

// jsonFields reads the fields of the JSON output from the source, since a run
// shows only those that it has a value for. They are what a function that uses
// Report.Fields puts into a map[string]any, and what the command line encodes itself.
func jsonFields() (map[string]any, error) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax}, internal+"...")
	if err == nil && (packages.PrintErrors(loaded) > 0 || len(loaded) == 0) {
		err = errors.New("the source does not load")
	}
	if err != nil {
		return nil, err
	}
	fields := fields{}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			fields.addFile(pkg, file)
		}
	}
	return fields, nil
}

// fields map paths to zero values.
type fields map[string]any

func (f fields) addFile(pkg *packages.Package, file *ast.File) {
	for _, decl := range file.Decls {
		if usesReportFields(pkg.TypesInfo, decl) {
			f.addEntries(pkg.TypesInfo, decl)
		}
		if pkg.PkgPath == internal+"cli" {
			f.addEncoded(pkg.TypesInfo, decl)
		}
	}
}

func usesReportFields(info *types.Info, decl ast.Decl) bool {
	for n := range ast.Preorder(decl) {
		if name, ok := n.(*ast.Ident); ok && name.Name == "Fields" && info.Uses[name] != nil && info.Uses[name].Pkg().Path() == internal+"report" {
			return true
		}
	}
	return false
}

func (f fields) addEntries(info *types.Info, decl ast.Decl) {
	for n := range ast.Preorder(decl) {
		switch n := n.(type) {
		case *ast.CompositeLit:
			for _, element := range n.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					f.addEntry(info, n, pair.Key, pair.Value)
				}
			}
		case *ast.AssignStmt:
			for i, value := range n.Rhs {
				if index, ok := n.Lhs[i].(*ast.IndexExpr); ok {
					f.addEntry(info, index.X, index.Index, value)
				}
			}
		}
	}
}

func (f fields) addEntry(info *types.Info, m, key, value ast.Expr) {
	if name := info.Types[key].Value; name != nil && info.TypeOf(m).String() == "map[string]any" {
		f.add(constant.StringVal(name), info.TypeOf(value), nil)
	}
}

// addEncoded adds what is passed to encoding/json, or to a function with JSON in
// its name that takes any value. Its paths begin with the name of its type.
func (f fields) addEncoded(info *types.Info, decl ast.Decl) {
	for n := range ast.Preorder(decl) {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			continue
		}
		callee := typeutil.StaticCallee(info, call)
		if callee == nil || !strings.Contains(callee.FullName(), "JSON") && !strings.Contains(callee.FullName(), "json.Marshal") && !strings.Contains(callee.FullName(), "json.Encoder") {
			continue
		}
		for i, arg := range call.Args[:min(len(call.Args), callee.Signature().Params().Len())] {
			if t := info.TypeOf(arg); callee.Signature().Params().At(i).Type().String() == "any" && !types.IsInterface(t) {
				f.add("("+strings.Trim(types.TypeString(t, (*types.Package).Name), "*")+")", t, nil)
			}
		}
	}
}

// add adds the fields that encoding/json makes of a type, which is inside the outer ones.
func (f fields) add(path string, t types.Type, outer []types.Type) {
	f[path] = map[string]any{}
	if slices.Contains(outer, t) {
		return
	}
	outer = append(outer, t)
	if method, _, _ := types.LookupFieldOrMethod(t, true, nil, "MarshalText"); method != nil {
		t = types.Typ[types.String]
	}
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		f.add(path, t.Elem(), outer)
	case *types.Basic:
		f[path] = map[types.BasicInfo]any{types.IsBoolean: false, types.IsString: "", 0: 0}[t.Info()&(types.IsBoolean|types.IsString)]
	case *types.Map:
		f.add(path+".*", t.Elem(), outer)
	case *types.Struct:
		f.addStruct(path, t, outer)
	case interface{ Elem() types.Type }:
		f.add(path+"[]", t.Elem(), outer)
		f[path] = []any{}
	}
}

func (f fields) addStruct(path string, t *types.Struct, outer []types.Type) {
	for i := range t.NumFields() {
		switch name, _, _ := strings.Cut(reflect.StructTag(t.Tag(i)).Get("json"), ","); {
		case name == "" && t.Field(i).Embedded():
			f.add(path, t.Field(i).Type(), outer)
		case name != "-" && t.Field(i).Exported():
			f.add(path+"."+cmp.Or(name, t.Field(i).Name()), t.Field(i).Type(), outer)
		}
	}
}
