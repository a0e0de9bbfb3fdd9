// Package noassert finds tests that have no way to fail.
package noassert

import (
	_ "embed"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/qualitygate/qualitygate/internal/rule"
)

//go:embed README.md
var page string

// Options are the noassert section of the config.
type Options struct {
	// Enable turns the rule on.
	Enable bool `yaml:"enable"`
}

func init() {
	rule.Register(rule.Rule{
		Name: "noassert", Group: rule.Gate, Needs: rule.Types, OptIn: true, Page: page,
		Selected: func(settings any) bool { return settings.(*Options).Enable },
		Maker: rule.With(rule.Zero[Options], func(Options, rule.Env) ([]*analysis.Analyzer, error) {
			return []*analysis.Analyzer{{Name: "noassert", Doc: page, Run: run}}, nil
		}),
	})
}

var (
	testName = regexp.MustCompile(`^Test(\P{Ll}|$)`)
	// failing has the methods of testing.T that fail a test, and the functions that end it.
	failing   = regexp.MustCompile(`^(Error|Fatal|Fail(Now)?$)`)
	ending    = regexp.MustCompile(`^(os\.Exit|log\.(Fatal|Panic).*|.*\.[Mm]ust.*)$`)
	asserting = regexp.MustCompile(`(?i)(^|\.)(assert|require|expect|check|verify)`)
)

func run(pass *analysis.Pass) (any, error) {
	s := &search{Info: pass.TypesInfo, code: map[types.Object][]ast.Node{}}
	var tests []*ast.FuncDecl
	for _, file := range pass.Files {
		if strings.HasSuffix(pass.Fset.File(file.Pos()).Name(), "_test.go") {
			tests = append(tests, s.index(file)...)
		}
	}

	for _, test := range tests {
		s.seen = map[types.Object]bool{}
		if !s.mayFail(test) {
			pass.ReportRangef(test.Name, "%s cannot fail: it checks nothing", test.Name.Name)
		}
	}
	return nil, nil
}

// A search looks for a way to fail, through all that the test files declare.
type search struct {
	*types.Info
	// code has the declaration of each function and variable, and the methods of each type.
	code map[types.Object][]ast.Node
	seen map[types.Object]bool
}

// index notes a file's declarations, and gives its tests.
func (s *search) index(file *ast.File) (tests []*ast.FuncDecl) {
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ValueSpec:
			for _, name := range n.Names {
				s.code[s.Defs[name]] = []ast.Node{n}
			}
		case *ast.FuncDecl:
			fn := s.Defs[n.Name].(*types.Func)
			s.code[fn] = []ast.Node{n}
			if recv := fn.Signature().Recv(); recv != nil {
				s.code[nameOf(recv.Type())] = append(s.code[nameOf(recv.Type())], n)
			} else if testName.MatchString(fn.Name()) && fn.Name() != "TestMain" {
				tests = append(tests, n)
			}
			return false
		}
		return true
	})
	return tests
}

// nameOf gives the name of a type, or of what it points to, or nil.
func nameOf(t types.Type) *types.TypeName {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj()
	}
	return nil
}

func (s *search) mayFail(code ast.Node) (found bool) {
	ast.Inspect(code, func(n ast.Node) bool {
		if found {
			return false
		}
		switch n := n.(type) {
		case *ast.CallExpr:
			found = s.callMayFail(n)
			return false
		case *ast.Ident:
			// A handle that gets here is stored, or given to code that we cannot see.
			found = s.isHandle(n) || s.follow(s.Uses[n])
		}
		return true
	})
	return found
}

// isHandle reports whether an expression is a variable through which a test can be failed.
func (s *search) isHandle(expr ast.Expr) bool {
	id, _ := expr.(*ast.Ident)
	v, ok := s.Uses[id].(*types.Var)
	if !ok {
		return false
	}
	method, _, _ := types.LookupFieldOrMethod(v.Type(), true, nil, "Fatalf")
	return method != nil
}

func (s *search) follow(obj types.Object) bool {
	if fn, ok := obj.(*types.Func); ok {
		obj = fn.Origin()
	}
	if s.seen[obj] {
		return false
	}
	s.seen[obj] = true
	return slices.ContainsFunc(s.code[obj], s.mayFail)
}

func (s *search) callMayFail(call *ast.CallExpr) bool {
	callee := typeutil.Callee(s.Info, call)
	if callee == types.Universe.Lookup("panic") {
		return true
	}
	fn, _ := callee.(*types.Func)
	if fn != nil && fn.Pkg() != nil && fn.Pkg().Path() == "testing" && fn.Signature().Recv() != nil {
		return failing.MatchString(fn.Name()) || slices.ContainsFunc(call.Args, s.argumentMayFail)
	}

	// What a helper does with the handle is seen in the helper.
	isHelper := fn != nil && s.code[fn.Origin()] != nil && handlesStay(fn.Signature())
	if fn != nil && !isHelper && isAssertion(fn) {
		return true
	}
	return s.mayFail(call.Fun) || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		return (!isHelper || !s.isHandle(arg)) && s.mayFail(arg)
	})
}

// handlesStay reports whether a function takes no handle under an interface or a type
// parameter of its own, as which it would not be recognized.
func handlesStay(sig *types.Signature) bool {
	for param := range sig.Params().Variables() {
		name := nameOf(param.Type())
		if types.IsInterface(param.Type()) && (name == nil || name.Name() != "TB") || sig.Variadic() {
			return false
		}
	}
	return true
}

// argumentMayFail is for the methods of testing.T, which run the functions that they are given.
func (s *search) argumentMayFail(arg ast.Expr) bool {
	sig, isFunc := s.TypeOf(arg).Underlying().(*types.Signature)
	_, isLiteral := arg.(*ast.FuncLit)
	id, _ := arg.(*ast.Ident)
	_, isVariable := s.Uses[id].(*types.Var)
	unseen := !isLiteral && (isVariable || s.code[s.Uses[id]] == nil)
	return isFunc && sig.Params().Len() > 0 && unseen || s.mayFail(arg)
}

func isAssertion(fn *types.Func) bool {
	if fn.Pkg() == nil { // error's Error
		return false
	}
	name := fn.Pkg().Name() + "." + fn.Name()
	return ending.MatchString(name) || fn.Signature().Results().Len() == 0 && asserting.MatchString(name)
}
