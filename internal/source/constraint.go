package source

import (
	"go/ast"
	"go/build/constraint"
	"slices"
	"strings"
)

// The go command reserves these names in file suffixes, whether or not it has a port.
var (
	systems = strings.Fields(`aix android darwin dragonfly freebsd hurd illumos ios js linux nacl
		netbsd openbsd plan9 solaris wasip1 windows zos`)
	architectures = strings.Fields(`386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64
		mips64le mips64p32 mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm`)
)

// Constraint gives the condition under which the file is built: its //go:build
// line, the platform in its name, and cgo if it imports "C". It is nil for a
// file that is always built.
func (f *File) Constraint() constraint.Expr { return f.parsed().constraint }

// Standalone reports whether the file is kept out of its package by the tag
// "ignore", as generators and examples are.
func (f *File) Standalone() bool { return requires(f.Constraint(), "ignore") }

func requires(expr constraint.Expr, tag string) bool {
	switch e := expr.(type) {
	case *constraint.TagExpr:
		return e.Tag == tag
	case *constraint.AndExpr:
		return requires(e.X, tag) || requires(e.Y, tag)
	}
	return false
}

func constraintOf(name string, syntax *ast.File) constraint.Expr {
	expr := buildLine(syntax)
	for _, tag := range suffixTags(name) {
		expr = and(expr, &constraint.TagExpr{Tag: tag})
	}
	if slices.ContainsFunc(syntax.Imports, func(s *ast.ImportSpec) bool { return s.Path.Value == `"C"` }) {
		expr = and(expr, &constraint.TagExpr{Tag: "cgo"})
	}
	return expr
}

// buildLine reads //go:build, or the // +build lines of a file that has none.
func buildLine(syntax *ast.File) constraint.Expr {
	var legacy constraint.Expr
	for _, group := range syntax.Comments {
		if group.Pos() > syntax.Package {
			break
		}
		for _, c := range group.List {
			switch expr, err := constraint.Parse(c.Text); {
			case err != nil:
			case constraint.IsGoBuild(c.Text):
				return expr
			case group != syntax.Doc:
				legacy = and(legacy, expr)
			}
		}
	}
	return legacy
}

func suffixTags(name string) []string {
	stem, _, _ := strings.Cut(name, ".")
	parts := strings.Split(strings.TrimSuffix(stem, "_test"), "_")[1:]
	n := len(parts)
	switch {
	case n >= 2 && slices.Contains(systems, parts[n-2]) && slices.Contains(architectures, parts[n-1]):
		return parts[n-2:]
	case n >= 1 && (slices.Contains(systems, parts[n-1]) || slices.Contains(architectures, parts[n-1])):
		return parts[n-1:]
	}
	return nil
}

func and(x, y constraint.Expr) constraint.Expr {
	if x == nil {
		return y
	}
	return &constraint.AndExpr{X: x, Y: y}
}
