package doclinks

import (
	"bytes"
	"cmp"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/qualitygate/qualitygate/internal/release/tree"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A library finds the packages that doc links name, and what they declare. It
// reads syntax only, so that code for any platform counts and nothing is downloaded.
type library struct {
	ctx  context.Context
	tree *tree.Tree
	// modules are the repository's own, by directory.
	modules func() map[string]*modfile.File
	// roots gives GOROOT and GOMODCACHE, or nothing without a go command.
	roots    func() []string
	packages sync.Map
}

func newLibrary(ctx context.Context, t *tree.Tree) *library {
	return &library{ctx: ctx, tree: t,
		modules: sync.OnceValue(func() map[string]*modfile.File {
			modules := map[string]*modfile.File{}
			for _, f := range t.All {
				if path.Base(f.Path) != "go.mod" || source.PassedOver(strings.TrimPrefix(f.Path, t.Prefix)) {
					continue
				}
				text, _ := read(ctx, t, f, maxPage) // a go.mod that is broken is for other checks to report
				if file, err := modfile.Parse(f.Abs, text, nil); err == nil && file.Module != nil {
					modules[filepath.Dir(f.Abs)] = file
				}
			}
			return modules
		}),
		roots: sync.OnceValue(func() []string {
			cmd := exec.CommandContext(ctx, "go", "env", "GOROOT", "GOMODCACHE")
			cmd.Env = append(os.Environ(), "GOTOOLCHAIN=local", "GO111MODULE=off")
			out, _ := cmd.Output()
			return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
		}),
	}
}

// locate gives the directory in which code in from would find a package. Failing
// that, it names the module that is not on disk, if the project requires one.
func (l *library) locate(from, importPath string) (dir, absent string) {
	var owner, ownerDir string
	consider := func(modulePath, dir string) {
		if strings.HasPrefix(importPath+"/", modulePath+"/") && (len(modulePath) > len(owner) || modulePath == owner && dir != "" && dir < ownerDir) {
			owner, ownerDir = modulePath, dir
		}
	}
	var home string
	for dir, file := range l.modules() {
		consider(file.Module.Mod.Path, dir)
		if source.Within(dir, from) && len(dir) > len(home) {
			home = dir
		}
	}
	var required []*modfile.Require
	if home != "" {
		required = l.modules()[home].Require
	}
	for _, r := range required {
		consider(r.Mod.Path, "")
	}
	if owner == "" {
		return l.standard(importPath)
	}
	if ownerDir = cmp.Or(ownerDir, l.downloaded(owner, required)); ownerDir == "" {
		return "", owner
	}
	rest := importPath[len(owner):]
	if _, major, _ := module.SplitPathVersion(owner + "/" + strings.Split(rest+"//", "/")[1]); major != "" && !isDir(filepath.Join(ownerDir, major)) {
		return "", "" // another major version is another module
	}
	return filepath.Join(ownerDir, rest), ""
}

// standard finds a package of the standard library. Other text with a slash, such
// as [read/write], is no link.
func (l *library) standard(importPath string) (dir, absent string) {
	if first, _, _ := strings.Cut(importPath, "/"); strings.Contains(first, ".") {
		return "", ""
	}
	if len(l.roots()) == 0 {
		return "", "the standard library"
	}
	if dir = filepath.Join(l.roots()[0], "src", importPath); len(l.packageIn(dir).files) > 0 {
		return dir, ""
	}
	return "", ""
}

// downloaded gives the directory of a required module in the module cache, or "".
func (l *library) downloaded(modulePath string, required []*modfile.Require) string {
	i := slices.IndexFunc(required, func(r *modfile.Require) bool { return r.Mod.Path == modulePath })
	if i < 0 || len(l.roots()) < 2 {
		return ""
	}
	escapedPath, _ := module.EscapePath(modulePath)
	version, _ := module.EscapeVersion(required[i].Mod.Version)
	if dir := filepath.Join(l.roots()[1], escapedPath+"@"+version); isDir(dir) {
		return dir
	}
	return ""
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// A goPackage is a directory's files. Only those that spell a name are parsed for it.
type goPackage struct{ files []lazyFile }

type lazyFile struct {
	text  []byte
	names func() map[string]bool
}

func (l *library) packageIn(dir string) *goPackage {
	load, _ := l.packages.LoadOrStore(dir, sync.OnceValue(func() *goPackage {
		pkg := &goPackage{}
		entries, _ := os.ReadDir(dir) // what cannot be read declares nothing
		for _, entry := range entries {
			if documented(entry.Name()) {
				text, _ := read(l.ctx, l.tree, tree.File{Abs: filepath.Join(dir, entry.Name())}, source.MaxFileSize)
				pkg.files = append(pkg.files, lazyFile{text, sync.OnceValue(func() map[string]bool { return declared(text) })})
			}
		}
		return pkg
	}))
	return load.(func() *goPackage)()
}

// anyMember stands for the members that a type gets from another.
const anyMember = "*"

// has reports whether the package declares name or, with recv, that member.
func (p *goPackage) has(recv, name string) bool {
	declares := func(spelled, key string) bool {
		return slices.ContainsFunc(p.files, func(f lazyFile) bool { return bytes.Contains(f.text, []byte(spelled)) && f.names()[key] })
	}
	if recv == "" {
		return declares(name, name)
	}
	return declares(name, recv+"."+name) || declares(recv, recv+"."+anyMember)
}

// declared lists a file's names, and members as Type.Member.
func declared(text []byte) map[string]bool {
	names := map[string]bool{}
	file, _ := parser.ParseFile(token.NewFileSet(), "", append([]byte{}, text...), parser.SkipObjectResolution)
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			recv, _ := source.Receiver(n)
			names[strings.TrimPrefix(recv+"."+n.Name.Name, ".")] = true
		case *ast.ValueSpec:
			for _, name := range n.Names {
				names[name.Name] = true
			}
		case *ast.TypeSpec:
			names[n.Name.Name] = true
			for _, member := range members(n) {
				names[n.Name.Name+"."+member] = true
			}
		default:
			return true
		}
		return false
	})
	return names
}

func members(spec *ast.TypeSpec) []string {
	switch t := spec.Type.(type) {
	case *ast.StructType:
		return fieldNames(t.Fields)
	case *ast.InterfaceType:
		return fieldNames(t.Methods)
	case *ast.Ident:
		if types.Universe.Lookup(t.Name) != nil && t.Name != "error" {
			return nil
		}
	case *ast.ArrayType, *ast.MapType, *ast.FuncType, *ast.ChanType:
		return nil
	}
	return []string{anyMember}
}

func fieldNames(list *ast.FieldList) []string {
	var names []string
	for _, field := range list.List {
		if field.Names == nil {
			names = append(names, anyMember)
		}
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	return names
}
