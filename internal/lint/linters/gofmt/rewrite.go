package gofmt

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"unicode"

	"golang.org/x/tools/go/ast/astutil"
)

// A rewrite is a rule of gofmt -r. In both expressions, a name that is one
// lower-case letter is a wildcard.
type rewrite struct{ pattern, replacement ast.Expr }

func (r rewriteRule) parse() (rewrite, error) {
	var exprs []ast.Expr
	for _, text := range []string{r.Pattern, r.Replacement} {
		expr, err := parser.ParseExprFrom(token.NewFileSet(), "", text, parser.SkipObjectResolution)
		if err != nil {
			return rewrite{}, fmt.Errorf("rewrite-rules: %q is not an expression: %w", text, err)
		}
		exprs = append(exprs, expr)
	}
	return rewrite{exprs[0], exprs[1]}, nil
}

// apply replaces each match in the file, the innermost first.
func (r rewrite) apply(fset *token.FileSet, file *ast.File) {
	comments := ast.NewCommentMap(fset, file, file.Comments)
	astutil.Apply(file, nil, func(cursor *astutil.Cursor) bool {
		expr, ok := cursor.Node().(ast.Expr)
		bound := bindings{}
		if !ok || !bound.match(reflect.ValueOf(r.pattern), reflect.ValueOf(expr)) {
			return true
		}

		// Where only a name can stand, as in a declaration, other replacements are left out.
		replacement := bound.expand(reflect.ValueOf(r.replacement), expr.Pos())
		if replacement.Type().AssignableTo(slotType(cursor)) {
			cursor.Replace(replacement.Interface().(ast.Expr))
		}
		return true
	})
	file.Comments = comments.Filter(file).Comments()
}

// slotType gives the type of the field or the element that holds the cursor's node.
func slotType(cursor *astutil.Cursor) reflect.Type {
	slot := reflect.ValueOf(cursor.Parent()).Elem().FieldByName(cursor.Name()).Type()
	if cursor.Index() >= 0 {
		return slot.Elem()
	}
	return slot
}

// bindings has the expression that each wildcard stands for. In a nil map, no name is a wildcard.
type bindings map[string]reflect.Value

// equal reports whether two expressions are written alike.
func equal(a, b ast.Expr) bool { return bindings(nil).match(reflect.ValueOf(a), reflect.ValueOf(b)) }

func (b bindings) wildcard(v reflect.Value) (string, bool) {
	ident, ok := reflect.TypeAssert[*ast.Ident](v)
	if !ok || b == nil {
		return "", false
	}
	letters := []rune(ident.Name)
	return ident.Name, len(letters) == 1 && unicode.IsLower(letters[0])
}

// match compares two syntax trees, and binds the pattern's wildcards.
func (b bindings) match(pattern, v reflect.Value) bool {
	if pattern.Kind() == reflect.Interface {
		pattern, v = pattern.Elem(), v.Elem()
	}
	if !pattern.IsValid() || !v.IsValid() {
		return pattern.IsValid() == v.IsValid()
	}

	if name, ok := b.wildcard(pattern); ok {
		if earlier, bound := b[name]; bound {
			return bindings(nil).match(earlier, v)
		}
		b[name] = v
		return true
	}
	return pattern.Type() == v.Type() && b.matchParts(pattern, v)
}

// matchParts is match for two values of one type.
func (b bindings) matchParts(pattern, v reflect.Value) bool {
	// Whether there is a position tells f(x...) from f(x).
	if pos, ok := reflect.TypeAssert[token.Pos](pattern); ok {
		return pos.IsValid() == (v.Int() != 0)
	}

	switch pattern.Kind() {
	case reflect.Pointer:
		return b.match(pattern.Elem(), v.Elem())
	case reflect.Slice:
		return pattern.Len() == v.Len() && b.matchEach(pattern.Len(), pattern.Index, v.Index)
	case reflect.Struct:
		return b.matchEach(pattern.NumField(), pattern.Field, v.Field)
	default:
		return pattern.Equal(v)
	}
}

func (b bindings) matchEach(count int, pattern, v func(int) reflect.Value) bool {
	for i := range count {
		if !b.match(pattern(i), v(i)) {
			return false
		}
	}
	return true
}

// expand copies a template with its wildcards filled in, and moves it to pos.
// What a wildcard stands for keeps its own positions.
func (b bindings) expand(template reflect.Value, pos token.Pos) reflect.Value {
	if template.IsZero() {
		return template
	}
	if name, ok := b.wildcard(template); ok && b[name].IsValid() {
		return bindings(nil).expand(b[name], token.NoPos)
	}
	if template.Type() == reflect.TypeFor[token.Pos]() && pos.IsValid() {
		return reflect.ValueOf(pos)
	}

	switch template.Kind() {
	case reflect.Interface:
		return b.expand(template.Elem(), pos)
	case reflect.Pointer:
		node := reflect.New(template.Type().Elem())
		for i := range node.Elem().NumField() {
			node.Elem().Field(i).Set(b.expand(template.Elem().Field(i), pos))
		}
		return node
	case reflect.Slice:
		list := reflect.MakeSlice(template.Type(), template.Len(), template.Len())
		for i := range list.Len() {
			list.Index(i).Set(b.expand(template.Index(i), pos))
		}
		return list
	default:
		return template
	}
}
