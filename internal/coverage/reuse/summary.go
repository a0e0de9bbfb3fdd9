package reuse

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strconv"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A summary is what a test can see of a package's source.
type summary struct {
	Files map[string]*fileSummary
	// Imports are those of all files. DotImports are among them.
	Imports, DotImports []string
	// Embeds are the patterns of go:embed.
	Embeds []string
	// Foreign is set for a package with C or assembly, which may include any file.
	Foreign bool
	// Order stands for the order in which the variables are initialised.
	Order cache.Key
}

// A fileSummary keeps the bodies that have probes apart from the rest.
type fileSummary struct {
	// Rest is all but those bodies and the signatures.
	Rest code
	// Bodies are keyed by the names that [Functions] gives.
	Bodies map[string]*code
	// Signatures are those of the plain functions, of which one more changes no other code.
	Signatures map[string]cache.Key
	// Calls has what each declaration calls. The key "" has what runs before the first test.
	Calls map[string][]string
}

// code is some tokens of a file.
type code struct {
	Tokens cache.Key
	// Lines are those of the tokens that can be on a stack.
	Lines cache.Key
	// Variadic is set for a body from which vet may learn that it wraps Printf.
	Variadic bool  `json:",omitempty"`
	Sight    sight `json:",omitempty"`
}

func summarize(files []sourceFile, foreign bool) *summary {
	s := &summary{Files: map[string]*fileSummary{}, Foreign: foreign}
	var trees []*ast.File
	for _, f := range files {
		// A file that does not parse is one that no build has, or the build fails.
		fset := token.NewFileSet()
		tree, _ := parser.ParseFile(fset, f.name, f.text, parser.ParseComments|parser.SkipObjectResolution)
		trees = append(trees, tree)

		var functions []Function
		if f.probed {
			functions = Functions(tree, item.List(tree, nil))
		}
		one := fingerprint(f, fset.File(tree.FileStart), tree, functions)
		readReferences(one, tree, functions)
		s.Files[f.name] = one
		s.addImports(tree)
		s.addEmbeds(tree)
	}

	s.Foreign = s.Foreign || slices.Contains(s.Imports, "C")
	s.Imports = slices.Compact(slices.Sorted(slices.Values(s.Imports)))
	s.Order = initOrder(trees)
	return s
}

func (s *summary) addImports(tree *ast.File) {
	for _, spec := range tree.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		s.Imports = append(s.Imports, path)
		if spec.Name.String() == "." {
			s.DotImports = append(s.DotImports, path)
		}
	}
}

func (s *summary) addEmbeds(tree *ast.File) {
	for _, group := range tree.Comments {
		for _, c := range group.List {
			d, _ := ast.ParseDirective(c.Slash, c.Text)
			if d.Tool+":"+d.Name != "go:embed" {
				continue
			}
			args, _ := d.ParseArgs() // the compiler checks them
			for _, arg := range args {
				s.Embeds = append(s.Embeds, arg.Arg)
			}
		}
	}
}

// initOrder is the key of the variables that each variable's initialiser refers
// to, also through functions. A body that never runs has a say in that. Names
// stand for their declarations, which may take in too much and never too little.
func initOrder(trees []*ast.File) cache.Key {
	mentions, variables := map[string][]string{}, map[string]bool{}
	for _, tree := range trees {
		for _, decl := range tree.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				mentions[fn.Name.Name] = append(mentions[fn.Name.Name], identifiers(fn)...)
			}
		}
		for _, spec := range initialised(tree) {
			for _, name := range spec.Names {
				mentions[name.Name], variables[name.Name] = append(mentions[name.Name], identifiers(spec)...), true
			}
		}
	}

	hash := cache.NewHash()
	for _, variable := range slices.Sorted(maps.Keys(variables)) {
		reached := reachable([]string{variable}, func(name string) []string { return mentions[name] })
		reached = slices.DeleteFunc(reached, func(name string) bool { return !variables[name] })
		hash.Strings(slices.Sorted(slices.Values(reached))...)
	}
	return hash.Sum()
}

// initialised gives the package-level variables that have a value.
func initialised(tree *ast.File) []*ast.ValueSpec {
	var specs []*ast.ValueSpec
	for _, decl := range tree.Decls {
		gen, ok := decl.(*ast.GenDecl)
		if !ok || gen.Tok != token.VAR {
			continue
		}
		for _, spec := range gen.Specs {
			if value := spec.(*ast.ValueSpec); value.Values != nil {
				specs = append(specs, value)
			}
		}
	}
	return specs
}

func identifiers(root ast.Node) []string {
	names := map[string]bool{}
	for n := range ast.Preorder(root) {
		if id, ok := n.(*ast.Ident); ok {
			names[id.Name] = true
		}
	}
	return slices.Collect(maps.Keys(names))
}

// reachable gives the roots, and all to which next leads from them, each once.
func reachable[T comparable](roots []T, next func(T) []T) []T {
	var all []T
	seen := map[T]bool{}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		if node := queue[0]; !seen[node] {
			seen[node], all = true, append(all, node)
			queue = append(queue, next(node)...)
		}
	}
	return all
}
