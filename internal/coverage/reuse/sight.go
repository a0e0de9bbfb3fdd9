package reuse

import (
	"go/ast"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
)

// sight is what some code may see, beyond the tokens that run and the logged reads.
type sight uint8

const (
	// seesLines is for code that asks for line numbers.
	seesLines sight = 1 << iota
	// seesBytes is for code that notices how functions were compiled, even those that do not run.
	seesBytes
	// seesVariables stands for the whole environment.
	seesVariables
	// seesData stands for each file of the module that is not Go source.
	seesData
	// seesSource stands for the others.
	seesSource
	// mayStart is for code that can start a program, and openedGone for a log that has
	// a file that is gone. Together they may mean a program that the tests wrote.
	mayStart
	openedGone

	seesModule = seesVariables | seesData | seesSource
)

const starters = "os/exec.Command os/exec.CommandContext os/exec.Cmd os.StartProcess"

// sights has what code may see that names one of these, at any time.
var sights = table(map[sight]string{
	seesLines: `runtime.Caller runtime.Callers runtime.Stack runtime/debug.Stack runtime/debug.PrintStack
		runtime/pprof.Lookup log.Lshortfile log.Llongfile AddSource`,
	seesBytes:     "testing.AllocsPerRun testing.Benchmark runtime.FuncForPC runtime.ReadMemStats",
	seesVariables: "os.Environ syscall.Environ syscall.Getenv",
	mayStart:      starters,
	seesModule:    "os.Readlink plugin.Open syscall.Exec syscall.ForkExec syscall.StartProcess syscall.Open syscall.Stat",
})

// earlySights has what code may see that calls one of these before the log begins.
var earlySights = table(map[sight]string{
	seesVariables: `os.Getenv os.LookupEnv os.ExpandEnv os.UserHomeDir os.UserCacheDir os.UserConfigDir os/exec.LookPath`,
	seesModule:    starters,
	seesData | seesSource: `os.Open os.OpenFile os.OpenRoot os.OpenInRoot os.ReadFile os.ReadDir os.Stat os.Lstat os.DirFS
		io/ioutil.ReadFile io/ioutil.ReadDir path/filepath.Glob path/filepath.Walk path/filepath.WalkDir path/filepath.EvalSymlinks
		text/template.ParseFiles text/template.ParseGlob html/template.ParseFiles html/template.ParseGlob .ParseFiles .ParseGlob
		go/parser.ParseFile go/parser.ParseDir go/build.Import go/build.ImportDir archive/zip.OpenReader crypto/tls.LoadX509KeyPair`,
})

func table(lists map[sight]string) map[string]sight {
	byName := map[string]sight{}
	for s, list := range lists {
		for name := range strings.FieldsSeq(list) {
			byName[name] = s
		}
	}
	return byName
}

// position matches text such as "main.go:12", which a test may expect.
var position = regexp.MustCompile(`\.go:[\d%\\[(]`)

// imports has the paths of a file's imports, by the names that they most likely have.
type imports map[string]string

// nameParts matches what a path may have around its package's name, as in "go-yaml.v3".
var nameParts = regexp.MustCompile(`^go-|[.-].*`)

var majorVersion = regexp.MustCompile(`/v\d+$`)

func importsOf(tree *ast.File) imports {
	byName := imports{}
	for _, spec := range tree.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		name := nameParts.ReplaceAllString(path.Base(majorVersion.ReplaceAllString(importPath, "")), "")
		if spec.Name != nil {
			name = spec.Name.Name
		}
		byName[name] = importPath
	}
	return byName
}

// name gives "F" for an identifier, "path.F" for a member of a package, ".F" for
// a method or field, and "" for anything else.
func (im imports) name(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Ident:
		return n.Name
	case *ast.IndexExpr:
		return im.name(n.X)
	case *ast.IndexListExpr:
		return im.name(n.X)
	case *ast.SelectorExpr:
		if qualifier, ok := n.X.(*ast.Ident); ok {
			return im[qualifier.Name] + "." + n.Sel.Name
		}
		return "." + n.Sel.Name
	}
	return ""
}

// readReferences notes what the file's code may see, and what it calls.
func readReferences(one *fileSummary, tree *ast.File, functions []Function) {
	im := importsOf(tree)
	bodies := map[ast.Node]*code{}
	for _, fn := range functions {
		if fn.Node != nil {
			bodies[item.Body(fn.Node)] = one.Bodies[fn.Name]
			one.Bodies[fn.Name].Variadic = isVariadic(fn.Node)
		}
	}
	im.look(tree, &one.Rest, bodies)

	one.Calls = map[string][]string{}
	for _, decl := range tree.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			name := symbol(tree, fn)
			one.Calls[name] = append(one.Calls[name], im.calls(fn)...)
		}
	}
	one.Calls[""] = one.Calls["init"]
	for _, spec := range initialised(tree) {
		im.readVariable(one, spec)
	}
	one.Calls[""] = append(one.Calls[""], im.unnamed(tree)...)
}

// readVariable takes the value of a variable to run at the start. A function that
// the value merely holds runs when the variable or the field is called.
func (im imports) readVariable(one *fileSummary, spec *ast.ValueSpec) {
	add := func(name string, value ast.Expr) {
		one.Calls[name] = append(one.Calls[name], append(im.calls(value), im.name(value))...)
	}
	for _, value := range spec.Values {
		add(spec.Names[0].Name, value)
		ast.Inspect(value, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.CallExpr:
				add("", n)
			case *ast.KeyValueExpr:
				add("."+im.name(n.Key), n.Value)
			}
			_, held := n.(*ast.FuncLit)
			return !held
		})
	}
}

func isVariadic(fn ast.Node) bool {
	for n := range ast.Preorder(fn) {
		if _, ok := n.(*ast.Ellipsis); ok {
			return true
		}
	}
	return false
}

// look adds to c what the code under root may see. Bodies have a sight of their own.
func (im imports) look(root ast.Node, c *code, bodies map[ast.Node]*code) {
	ast.Inspect(root, func(n ast.Node) bool {
		if body := bodies[n]; body != nil {
			im.look(n, body, nil)
			return false
		}
		c.Sight |= sights[im.name(n)]
		if literal, ok := n.(*ast.BasicLit); ok && position.MatchString(literal.Value) {
			c.Sight |= seesLines
		}
		return true
	})
}

// calls names what is called under root, and what is passed to a call, which may
// call it. The reading of a variable with a literal name is given as "$NAME".
func (im imports) calls(root ast.Node) []string {
	names := map[string]bool{}
	for n := range ast.Preorder(root) {
		if literal, ok := n.(*ast.CompositeLit); ok { // such as an exec.Cmd
			names[im.name(literal.Type)] = true
		}
		call, ok := n.(*ast.CallExpr)
		if !ok {
			continue
		}

		name := im.name(call.Fun)
		for _, arg := range call.Args {
			names[im.name(arg)] = true
			if literal, ok := arg.(*ast.BasicLit); ok && (name == "os.Getenv" || name == "os.LookupEnv") {
				variable, _ := strconv.Unquote(literal.Value)
				name = "$" + variable
			}
		}
		names[name] = true
	}
	delete(names, "")
	return slices.Sorted(maps.Keys(names))
}

// unnamed gives "path." for each import that the file never names: a blank or dot
// import, or one whose name does not follow from its path.
func (im imports) unnamed(tree *ast.File) []string {
	named := map[string]bool{}
	for n := range ast.Preorder(tree) {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			named[strings.TrimSuffix(im.name(selector), "."+selector.Sel.Name)] = true
		}
	}

	var names []string
	for _, spec := range tree.Imports {
		if importPath, _ := strconv.Unquote(spec.Path.Value); !named[importPath] {
			names = append(names, importPath+".")
		}
	}
	return names
}
