package goapi

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"
)

// longestValue is the length in bytes above which a value is recorded by its digest.
const longestValue = 400

// A spelling is a constant's value or, if a foreign constant defines it, its
// expression: another Go version or platform may give that another value.
type spelling struct {
	text    string
	foreign bool
}

func (s *syntax) constant(c *types.Const) string {
	text := s.spell(c).text
	if strings.HasPrefix(text, "(") { // only a whole expression is put in them
		return text[1 : len(text)-1]
	}
	return text
}

func (s *syntax) spell(c *types.Const) spelling {
	if known, ok := s.spellings[c]; ok {
		return known
	}

	d := s.declarations[c.Pos()]
	e := &expression{syntax: s, pkg: c.Pkg(), iota: d.iota, foreign: c.Val().Kind() == constant.Unknown}
	text := e.spell(d.value)
	if c.Val().Kind() == constant.Unknown && d.typ != nil { // it is from C, and its type may be too
		text = e.spell(d.typ) + "(" + text + ")"
	}
	if !e.foreign {
		text = literal(c.Val(), c.Type())
	}

	if len(text) > longestValue {
		text = fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text)))
	}
	s.spellings[c] = spelling{text, e.foreign}
	return s.spellings[c]
}

// literal spells a value exactly, and briefly where it can.
func literal(v constant.Value, t types.Type) string {
	basic, _ := t.Underlying().(*types.Basic)
	switch {
	case v.Kind() == constant.String:
		return strconv.QuoteToASCII(constant.StringVal(v)) // what is printable changes with Unicode
	case v.Kind() != constant.Float:
		return v.ExactString()
	}

	rounded, _ := constant.Float64Val(v)
	short := strconv.FormatFloat(rounded, 'g', -1, 64)
	if basic.Info()&types.IsUntyped == 0 || constant.Compare(v, token.EQL, constant.MakeFromLiteral(short, token.FLOAT, 0)) {
		return short
	}
	return "(" + strings.Replace(v.ExactString(), "/", ".0 / ", 1) + ")"
}

// An expression is spelled without the names that the source is free to change:
// those of imports and of own constants.
type expression struct {
	*syntax
	pkg     *types.Package
	iota    int
	foreign bool
}

func (e *expression) spell(x ast.Expr) string {
	switch x := ast.Unparen(x).(type) {
	case *ast.BasicLit:
		if x.Kind == token.FLOAT {
			return x.Value
		}
		return literal(constant.MakeFromLiteral(x.Value, x.Kind, 0), types.Typ[types.UntypedInt])
	case *ast.BinaryExpr:
		return "(" + e.spell(x.X) + " " + x.Op.String() + " " + e.spell(x.Y) + ")"
	case *ast.UnaryExpr:
		return x.Op.String() + e.spell(x.X)
	case *ast.CallExpr:
		if size := e.measure(x); size != nil {
			return size.ExactString()
		}
		var args []string
		for _, arg := range x.Args {
			args = append(args, e.spell(arg))
		}
		return e.spell(x.Fun) + "(" + strings.Join(args, ", ") + ")"
	case *ast.Ident:
		return e.object(e.lookup(x), x)
	case *ast.SelectorExpr:
		if name, ok := x.X.(*ast.Ident); ok {
			if imported, ok := e.lookup(name).(*types.PkgName); ok {
				return e.object(imported.Imported().Scope().Lookup(x.Sel.Name), x)
			}
		}
	}
	return types.ExprString(x)
}

// measure gives the value of a call such as len(table), which the spelling of
// its argument does not tell, or else nil.
func (e *expression) measure(call *ast.CallExpr) constant.Value {
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	if types.CheckExpr(e.fset, e.pkg, call.Pos(), call, info) != nil || !info.Types[call.Fun].IsBuiltin() || info.Types[call.Args[0]].Value != nil {
		return nil
	}
	return info.Types[call].Value
}

func (e *expression) lookup(name *ast.Ident) types.Object {
	_, obj := e.pkg.Scope().Innermost(name.Pos()).LookupParent(name.Name, token.NoPos)
	return obj
}

func (e *expression) object(obj types.Object, x ast.Expr) string {
	c, isConstant := obj.(*types.Const)
	switch {
	case obj == types.Universe.Lookup("iota"):
		return strconv.Itoa(e.iota)
	case obj == nil || obj.Pkg() == nil:
		return types.ExprString(x)
	case isConstant && e.loaded[obj.Pkg().Path()].Syntax != nil:
		own := e.syntax.spell(c)
		e.foreign = e.foreign || own.foreign
		return own.text
	}
	e.foreign = e.foreign || isConstant
	return refOf(obj).in(e.pkg.Path())
}
