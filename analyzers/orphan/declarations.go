package orphan

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/source"
)

// A declaration is one package-level name.
type declaration struct {
	file  *source.File
	ident *ast.Ident
	kind  token.Token
	// in is the declaration that holds the name.
	in ast.Decl
	// pinned marks a function that the program exports to its host.
	pinned bool
	// alias marks a type that is another name for a type.
	alias bool
}

func (d declaration) exported() bool { return d.ident.IsExported() }

// anonymous reports whether no code can refer to the declaration.
func (d declaration) anonymous() bool { return d.ident.Name == "_" || d.ident.Name == "init" }

// usedBy reports whether a mention of the name, in these ways, can mean the declaration.
func (d declaration) usedBy(how manner) bool {
	return how&plainly != 0 || how&asKey != 0 && (d.kind == token.CONST || d.kind == token.VAR)
}

func declarations(file *source.File) []declaration {
	var all []declaration
	for _, decl := range file.Syntax().Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			if fn.Recv == nil {
				all = append(all, declaration{file: file, ident: fn.Name, kind: token.FUNC, in: fn, pinned: hasDirective(fn.Doc, "//go:wasmexport ")})
			}
			continue
		}

		group := decl.(*ast.GenDecl)
		for _, spec := range group.Specs {
			typ, isType := spec.(*ast.TypeSpec)
			for _, id := range source.SpecNames(spec) {
				all = append(all, declaration{file: file, ident: id, kind: group.Tok, in: group, alias: isType && typ.Assign.IsValid()})
			}
		}
	}
	return all
}

// A part is a function, a method or a spec.
type part struct {
	node ast.Node
	// names has those whose use makes the part needed: its own, a method's type, or outside.
	names  []string
	method bool
}

func parts(file *source.File) []part {
	var all []part
	for _, decl := range file.Syntax().Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			owner, _ := source.Receiver(fn)
			all = append(all, part{fn, []string{userName(cmp.Or(owner, fn.Name.Name))}, owner != ""})
			continue
		}

		group := decl.(*ast.GenDecl)
		if group.Tok == token.IMPORT {
			continue
		}
		for _, spec := range group.Specs {
			all = append(all, part{node: spec, names: userNames(group.Tok, spec)})
		}
	}
	return all
}

func userNames(kind token.Token, spec ast.Spec) []string {
	if kind == token.VAR && callsFunction(spec) {
		return []string{outside}
	}
	var names []string
	for _, id := range source.SpecNames(spec) {
		names = append(names, userName(id.Name))
	}
	return names
}

// userName gives outside for what the toolchain itself uses.
func userName(name string) string {
	if name == "_" || name == "init" || name == "main" {
		return outside
	}
	return name
}

// groups puts the constants of one declaration together, since they stand or
// fall as one. Every other name is alone.
func groups(declared []declaration) [][]declaration {
	var all [][]declaration
	for i, d := range declared {
		if i > 0 && d.kind == token.CONST && d.in == declared[i-1].in {
			all[len(all)-1] = append(all[len(all)-1], d)
		} else {
			all = append(all, []declaration{d})
		}
	}
	return all
}

// actsAlone reports whether a file matters even if no other file names anything in it.
func actsAlone(file *source.File, declared []declaration) bool {
	names := map[string]bool{}
	for _, group := range groups(declared) {
		// Among other constants, a blank one only skips a value of iota.
		if i := slices.IndexFunc(group, func(d declaration) bool { return d.ident.Name != "_" }); i >= 0 {
			group = group[i:]
		}
		names[group[0].ident.Name] = true
	}

	syntax := file.Syntax()
	return names["init"] || names["main"] || names["_"] ||
		slices.ContainsFunc(syntax.Imports, importsForEffect) ||
		slices.ContainsFunc(syntax.Decls, func(decl ast.Decl) bool { return extendsOtherFile(decl, names) || callsAtStart(decl) }) ||
		slices.ContainsFunc(syntax.Comments, func(group *ast.CommentGroup) bool {
			return hasDirective(group, "//go:generate", "//go:linkname ", "//export ", "//go:cgo_")
		})
}

func importsForEffect(spec *ast.ImportSpec) bool {
	path := strings.Trim(spec.Path.Value, "\"`")
	return path == "C" || spec.Name != nil && spec.Name.Name == "_" && path != "embed" && path != "unsafe"
}

func extendsOtherFile(decl ast.Decl, own map[string]bool) bool {
	fn, ok := decl.(*ast.FuncDecl)
	if !ok {
		return false
	}
	owner, _ := source.Receiver(fn)
	return owner != "" && !own[owner]
}

func callsAtStart(decl ast.Decl) bool {
	d, ok := decl.(*ast.GenDecl)
	return ok && d.Tok == token.VAR && callsFunction(d)
}

// callsFunction reports whether a variable's initialiser calls a function. A
// conversion looks the same, and so counts, unless its type is spelled out.
func callsFunction(variable ast.Node) (calls bool) {
	ast.Inspect(variable, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok && !inert(call.Fun) {
			calls = true
		}
		_, literal := n.(*ast.FuncLit)
		return !calls && !literal
	})
	return calls
}

// inert reports whether fun is a builtin or a type, so that its call runs no code.
func inert(fun ast.Expr) bool {
	if id, ok := fun.(*ast.Ident); ok {
		return types.Universe.Lookup(id.Name) != nil
	}
	_, slice := fun.(*ast.ArrayType)
	return slice
}

func hasDirective(group *ast.CommentGroup, prefixes ...string) bool {
	return group != nil && slices.ContainsFunc(group.List, func(c *ast.Comment) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(c.Text, prefix) })
	})
}
