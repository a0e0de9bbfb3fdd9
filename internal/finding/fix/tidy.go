package fix

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/qualitygate/qualitygate/internal/source"
)

// standard has the packages that fixes call and leave to an editor to import.
var standard = []string{"bytes", "errors", "fmt", "net/http", "sort", "strings", "time"}

// tidy does for an edited file what an editor would on saving it. It mends the
// imports and formats, and keeps the file's line ends and byte order mark.
func tidy(f *source.File, text []byte) ([]byte, error) {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, f.Name(), text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	if !mendImports(fset, syntax, qualifiers(f.Syntax())) && !formatted(f.Text()) {
		return text, nil // formatting it would bury the fix
	}
	var out bytes.Buffer
	if bytes.HasPrefix(text, []byte(bom)) {
		out.WriteString(bom)
	}
	err = format.Node(&out, fset, syntax)
	return []byte(lineEndsOf(f.Text()).Replace(out.String())), err
}

// lineEndsOf gives other text the line ends that a file has.
func lineEndsOf(text []byte) *strings.Replacer {
	end := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		end = "\r\n"
	}
	return strings.NewReplacer("\r\n", end, "\n", end)
}

const bom = "\uFEFF"

func formatted(text []byte) bool {
	text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte(bom)), []byte("\r\n"), []byte("\n"))
	clean, _ := format.Source(text)
	return bytes.Equal(clean, text)
}

// mendImports drops the imports whose last use was edited away, and adds those
// that the edits have begun to use.
func mendImports(fset *token.FileSet, file *ast.File, before map[string]bool) (changed bool) {
	after, imported := qualifiers(file), map[string]bool{}
	for _, spec := range slices.Clone(file.Imports) {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		name, alias := path.Base(importPath), ""
		if spec.Name != nil {
			name, alias = spec.Name.Name, spec.Name.Name
		}
		imported[name] = true
		if before[name] && !after[name] {
			astutil.DeleteNamedImport(fset, file, alias, importPath)
			changed = true
		}
	}
	for _, importPath := range standard {
		if name := path.Base(importPath); after[name] && !before[name] && !imported[name] {
			astutil.AddImport(fset, file, importPath)
			changed = true
		}
	}
	return changed
}

// qualifiers gives the names that stand before a dot.
func qualifiers(file *ast.File) map[string]bool {
	names := map[string]bool{}
	for n := range ast.Preorder(file) {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok {
				names[name.Name] = true
			}
		}
	}
	return names
}
