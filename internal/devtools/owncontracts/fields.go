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
// Report.Fields puts into a map[string]any, itself or by a call, what the release
// checks hand over, and what the command line encodes itself.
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
		fields.addPackage(pkg)
	}
	return fields, nil
}

// fields map paths to zero values.
type fields map[string]any

func (f fields) addPackage(pkg *packages.Package) {
	info := pkg.TypesInfo
	var decls []ast.Decl
	for _, file := range pkg.Syntax {
		decls = append(decls, file.Decls...)
	}
	fills := map[types.Object]bool{} // what is named beside Report.Fields
	for _, decl := range decls {
		if used := usedIn(info, decl); slices.ContainsFunc(used, func(obj types.Object) bool { return is(obj, "report", "Fields") }) {
			f.addEntries(info, decl)
			for _, obj := range used {
				fills[obj] = true
			}
		}
	}
	for _, decl := range decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fills[info.Defs[fn.Name]] && strings.HasSuffix(info.Defs[fn.Name].Type().String(), ") "+object) {
			f.addEntries(info, decl)
		}
		if f.addCheckData(info, decl); pkg.PkgPath == internal+"cli" {
			f.addEncoded(info, decl)
		}
	}
}

const object = "map[string]any"

func usedIn(info *types.Info, n ast.Node) (used []types.Object) {
	for n := range ast.Preorder(n) {
		if name, ok := n.(*ast.Ident); ok && info.Uses[name] != nil {
			used = append(used, info.Uses[name])
		}
	}
	return used
}

func is(obj types.Object, pkg, name string) bool {
	return obj.Name() == name && obj.Pkg().Path() == internal+pkg
}

// A store puts a value under a key or field of something.
type store struct{ into, key, value ast.Expr }

func stores(decl ast.Decl) (all []store) {
	for n := range ast.Preorder(decl) {
		switch n := n.(type) {
		case *ast.CompositeLit:
			for _, element := range n.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					all = append(all, store{n, pair.Key, pair.Value})
				}
			}
		case *ast.AssignStmt:
			all = append(all, assigned(n)...)
		}
	}
	return all
}

func assigned(n *ast.AssignStmt) (all []store) {
	for i, value := range n.Rhs {
		switch target := n.Lhs[i].(type) {
		case *ast.IndexExpr:
			all = append(all, store{target.X, target.Index, value})
		case *ast.SelectorExpr:
			all = append(all, store{target.X, target.Sel, value})
		}
	}
	return all
}

func (f fields) addEntries(info *types.Info, decl ast.Decl) {
	for _, s := range stores(decl) {
		switch name := info.Types[s.key].Value; {
		case info.TypeOf(s.into).String() == object && name != nil:
			f.add(constant.StringVal(name), info.TypeOf(s.value), nil)
		case info.TypeOf(s.into).String() == "map[string]int" && name != nil:
			f.add("(map[string]int)."+constant.StringVal(name), info.TypeOf(s.value), nil)
		case info.TypeOf(s.into).String() == object:
			f.addUnnamed(info.TypeOf(s.value))
		}
	}
}

// addCheckData adds what the release checks hand to the report.
func (f fields) addCheckData(info *types.Info, decl ast.Decl) {
	for _, s := range stores(decl) {
		if name, ok := s.key.(*ast.Ident); ok && is(info.Uses[name], "release", "Data") {
			f.addUnnamed(info.TypeOf(s.value))
		}
	}
}

// addUnnamed adds a value whose key only a run could tell, under the name of its type.
func (f fields) addUnnamed(t types.Type) {
	if !types.IsInterface(t) {
		f.add("("+strings.Trim(types.TypeString(t, (*types.Package).Name), "*")+")", t, nil)
	}
}

// addEncoded adds what is passed to encoding/json, or to a function with JSON in
// its name that takes any value.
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
			if callee.Signature().Params().At(i).Type().String() == "any" {
				f.addUnnamed(info.TypeOf(arg))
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
