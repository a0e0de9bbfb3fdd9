package orphan

import (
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
}

func declarations(file *source.File) []declaration {
	var all []declaration
	for _, decl := range file.Syntax().Decls {
		if d, ok := decl.(*ast.GenDecl); ok {
			for _, spec := range d.Specs {
				for _, id := range source.SpecNames(spec) {
					all = append(all, declaration{file: file, ident: id, kind: d.Tok, in: d})
				}
			}
		} else if fn := decl.(*ast.FuncDecl); fn.Recv == nil {
			all = append(all, declaration{file, fn.Name, token.FUNC, fn, hasDirective(fn.Doc, "//go:wasmexport ")})
		}
	}
	return all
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

// callsAtStart reports whether a variable's initialiser calls a function. A
// conversion looks the same, and so counts, unless its type is spelled out.
func callsAtStart(decl ast.Decl) (calls bool) {
	if d, ok := decl.(*ast.GenDecl); !ok || d.Tok != token.VAR {
		return false
	}
	ast.Inspect(decl, func(n ast.Node) bool {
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
