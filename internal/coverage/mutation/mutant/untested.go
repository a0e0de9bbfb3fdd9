package mutant

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// This file knows the code that gets no mutants, since they could change nothing, or
// nothing that a team would write a test for.

// calleeName gives "len", "fmt.Errorf" or "(*sync.Mutex).Lock", or "" for a function value.
func (f *finder) calleeName(call *ast.CallExpr) string {
	switch callee := typeutil.Callee(f.Info, call).(type) {
	case *types.Builtin:
		return callee.Name()
	case *types.Func:
		return callee.FullName()
	}
	return ""
}

var (
	// telemetry matches the callees in packages for logs, metrics and traces.
	telemetry = regexp.MustCompile(`(^|[(*/])(log|slog|klog|glog|logr|logrus|zap|zerolog|logging|metrics|expvar|trace|client_golang/prometheus|otel(/\w+)*)(/v\d+)?\.`)
	// logFunction matches the usual names for a function that logs.
	logFunction = regexp.MustCompile(`^(?i:log|debug|trace|warn|warning)(f|ln|Log|Logf|Printf|Println)?$|^[a-z]\w*(Debug|Log)(f|ln)?$|^(println|print)$`)
	// coordination matches the calls whose loss shows only as a race, a leak or lost speed.
	coordination = regexp.MustCompile(`^\(\*?sync\.(Mutex|RWMutex|Locker|WaitGroup|Cond|Pool)\)|^(runtime\.\w+|time\.Sleep)$|\)\.(Grow|Helper)$|^\(\*time\.\w+\)\.Stop$`)
	// release matches the names of what is deferred to give back a resource.
	release = regexp.MustCompile(`(?i)^(close|stop|cancel|release|done|r?unlock)$|(Close|Cancel|Unlock)$`)
	// message matches the callees whose arguments only go into the text of an error.
	message = regexp.MustCompile(`^(panic|fmt\.Errorf|(\S+/x?)?errors\.(New|Errorf))$`)
	// sizing matches the callees whose last argument is only a hint.
	sizing = regexp.MustCompile(`^slices\.Grow$|\)\.Grow$`)
	// comparator matches the functions whose order of equal items is not defined.
	comparator = regexp.MustCompile(`^sort\.Slice$|^(?i:less)$`)
)

// shortName gives the last name in a call's function, also for a function value.
func shortName(call *ast.CallExpr) string {
	switch fun := call.Fun.(type) {
	case *ast.Ident:
		return fun.Name
	case *ast.SelectorExpr:
		return fun.Sel.Name
	}
	return ""
}

// onlyLogs reports whether a statement is a call that logs, or an if around nothing else.
func (f *finder) onlyLogs(stmt ast.Stmt) bool {
	switch s := stmt.(type) {
	case *ast.ExprStmt:
		call, ok := s.X.(*ast.CallExpr)
		return ok && f.logs(call)
	case *ast.DeferStmt:
		return f.logs(s.Call)
	case *ast.IfStmt:
		return f.onlyLogs(s.Body) && (s.Else == nil || f.onlyLogs(s.Else))
	case *ast.BlockStmt:
		return !slices.ContainsFunc(s.List, func(inner ast.Stmt) bool { return !f.onlyLogs(inner) })
	}
	return false
}

func (f *finder) logs(call *ast.CallExpr) bool {
	name := shortName(call)
	if strings.HasPrefix(name, "Fatal") || strings.HasPrefix(name, "Panic") {
		return false // it also ends the program
	}

	// In a logging package, such calls are the behaviour.
	callee := typeutil.Callee(f.Info, call)
	foreign := callee != nil && callee.Pkg() != f.Types
	return foreign && telemetry.MatchString(f.calleeName(call)) || logFunction.MatchString(name)
}

// isHousekeeping reports whether a call locks, waits, or frees something.
func (f *finder) isHousekeeping(call *ast.CallExpr, deferred bool) bool {
	name := f.calleeName(call)
	return coordination.MatchString(name) || deferred && name != "close" && release.MatchString(shortName(call))
}

// hintsAndText gives the arguments of a call that are a capacity, or go into a message.
func (f *finder) hintsAndText(call *ast.CallExpr) []ast.Expr {
	switch name := f.calleeName(call); {
	case message.MatchString(name), name == "time.Sleep", telemetry.MatchString(name):
		return call.Args
	case sizing.MatchString(name):
		return call.Args[len(call.Args)-min(len(call.Args), 1):]
	case name == "make" && f.isSequence(call):
		return call.Args[2:]
	case name == "make":
		return call.Args[1:]
	}
	return nil
}

// onlyResizes reports whether a statement is x = slices.Grow(x, n), or the like.
func (f *finder) onlyResizes(s *ast.AssignStmt) bool {
	call, ok := s.Rhs[0].(*ast.CallExpr)
	return ok && slices.Contains([]string{"slices.Grow", "slices.Clip"}, f.calleeName(call)) && f.text(call.Args[0]) == f.text(s.Lhs[0])
}

// isErrorText reports whether a function is the Error method of an error.
func (f *finder) isErrorText(fn *ast.FuncDecl) bool {
	return fn.Recv != nil && fn.Name.Name == "Error" && fn.Type.Params.NumFields() == 0
}

// ignoresTies reports whether it makes no difference which way a comparison goes for
// equal operands: in a minimum, a maximum, an absolute value, or an unstable sort.
func (f *finder) ignoresTies(e *ast.BinaryExpr) bool {
	depth := 1
	if f.up(1) == e { // a literal in it is being visited
		depth = 2
	}

	switch parent := f.up(depth).(type) {
	case *ast.ReturnStmt:
		return f.inComparator()
	case *ast.IfStmt:
		return len(parent.Body.List) == 1 && f.picksOperand(parent.Body.List[0], squeezed(f.text(e.X)), squeezed(f.text(e.Y)))
	}
	return false
}

// picksOperand matches x = y, y = x and x = -x, and a return of x, y or -x.
func (f *finder) picksOperand(stmt ast.Stmt, x, y string) bool {
	code := squeezed(f.text(stmt))
	if s, ok := stmt.(*ast.ReturnStmt); ok && len(s.Results) == 1 {
		return code == "return-"+x || f.returnsOther(code, x, y) || f.returnsOther(code, y, x)
	}
	return slices.Contains([]string{x + "=" + y, y + "=" + x, x + "=-" + x}, code)
}

// returnsOther reports whether code returns one operand, and its function ends by returning the other.
func (f *finder) returnsOther(code, one, other string) bool {
	return code == "return"+one && strings.HasSuffix(squeezed(f.text(f.function())), "return"+other+"}")
}

func (f *finder) inComparator() bool {
	if decl, ok := f.function().(*ast.FuncDecl); ok {
		return comparator.MatchString(decl.Name.Name)
	}
	call, ok := f.stack[slices.Index(f.stack, f.function())-1].(*ast.CallExpr)
	return ok && comparator.MatchString(f.calleeName(call))
}
