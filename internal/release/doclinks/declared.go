package doclinks

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/source"
)

// A goPackage is a directory's files. Only those that spell a name are parsed for it.
type goPackage struct{ files []lazyFile }

type lazyFile struct {
	text  []byte
	names func() map[string]bool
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
