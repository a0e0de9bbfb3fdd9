package goapi

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/qualitygate/qualitygate/internal/contracts/typeload"
)

// syntax has what types do not tell of the own packages' declarations.
type syntax struct {
	fset   *token.FileSet
	loaded map[string]typeload.Package
	// declarations are found by the position of their name.
	declarations map[token.Pos]declaration
	spellings    map[*types.Const]spelling
}

type declaration struct {
	deprecated bool
	// typ and value are as written, or as implied in a group of constants.
	typ, value ast.Expr
	iota       int
}

func index(fset *token.FileSet, loaded map[string]typeload.Package) *syntax {
	s := &syntax{fset, loaded, map[token.Pos]declaration{}, map[*types.Const]spelling{}}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			ast.Inspect(file, s.visit)
		}
	}
	return s
}

func (s *syntax) visit(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return false
	case *ast.FuncDecl:
		s.declarations[n.Name.Pos()] = declaration{deprecated: deprecates(n.Doc), typ: n.Type}
		return false
	case *ast.GenDecl:
		s.group(n)
	case *ast.Field:
		d := declaration{deprecated: deprecates(n.Doc, n.Comment), typ: n.Type}
		for _, name := range n.Names {
			s.declarations[name.Pos()] = d
		}
		if n.Names == nil { // an embedded field is at one of the names in its type
			for part := range ast.Preorder(n.Type) {
				s.declarations[part.Pos()] = d
			}
		}
	}
	return true
}

func (s *syntax) group(decl *ast.GenDecl) {
	var written *ast.ValueSpec
	for iota, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			s.declarations[spec.Name.Pos()] = declaration{deprecated: deprecates(decl.Doc, spec.Doc, spec.Comment), typ: spec.Type}
		case *ast.ValueSpec:
			if written == nil || decl.Tok == token.VAR || spec.Values != nil {
				written = spec
			}
			for i, name := range spec.Names {
				d := declaration{deprecated: deprecates(decl.Doc, spec.Doc, spec.Comment), typ: written.Type, iota: iota}
				if i < len(written.Values) {
					d.value = written.Values[i]
				}
				s.declarations[name.Pos()] = d
			}
		}
	}
}

// deprecates reports whether a paragraph of the comments begins with Go's marker.
func deprecates(comments ...*ast.CommentGroup) bool {
	for _, c := range comments {
		if c != nil && strings.Contains("\n\n"+c.Text(), "\n\nDeprecated:") {
			return true
		}
	}
	return false
}

// definition gives the type that an own type is defined by: B for `type A B`. It
// gives nil for a struct or interface that is written out.
func (s *syntax) definition(obj *types.TypeName) types.Type {
	expr := s.declarations[obj.Pos()].typ
	switch expr.(type) {
	case *ast.StructType, *ast.InterfaceType:
		return nil
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	_ = types.CheckExpr(s.fset, obj.Pkg(), expr.Pos(), expr, info) // it has been checked
	return info.TypeOf(expr)
}

// namesFromC lists the C types in a declaration, in place of their definitions.
func (s *syntax) namesFromC(obj types.Object) string {
	var names []string
	if expr := s.declarations[obj.Pos()].typ; expr != nil {
		for n := range ast.Preorder(expr) {
			if e, ok := n.(ast.Expr); ok && strings.HasPrefix(strings.TrimLeft(types.ExprString(e), "*"), "C.") {
				names = append(names, types.ExprString(e))
			}
		}
	}
	return " (" + strings.Join(names, ", ") + ")"
}
