package fix

import (
	"cmp"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/imports"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/source/lexical"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
)

// repairImports drops the imports whose last use was edited away, and adds those
// that the edits have begun to use. edited is the syntax of text, the new version of f.
func (p *Planner) repairImports(ctx context.Context, f *source.File, text []byte, fset *token.FileSet, edited *ast.File) (changed bool, err error) {
	before, after := qualifiers(f.Syntax()), qualifiers(edited)
	if maps.Equal(before, after) {
		return false, nil
	}
	specs := slices.Clone(edited.Imports)
	names, err := p.names.of(ctx, f.Package.Module, specs)
	if err != nil {
		return false, err
	}

	comments := slices.Clone(edited.Comments)
	for i, spec := range specs {
		if before[names[i]] && !after[names[i]] {
			astutil.DeleteNamedImport(fset, edited, alias(spec), importPath(spec))
			changed = true
		}
	}
	edited.Comments = comments // astutil deletes those on an import's line

	maps.DeleteFunc(after, func(name string, _ bool) bool { return before[name] || slices.Contains(names, name) })
	if len(after) == 0 {
		return changed, nil
	}
	missing, err := missingImports(f.Path, text, specs)
	if err != nil {
		return false, err
	}
	for _, spec := range missing {
		astutil.AddNamedImport(fset, edited, alias(spec), importPath(spec))
		changed = true
	}
	return changed, nil
}

// missingImports asks goimports what a file lacks. Its output is not used as it
// is, since it would also regroup the imports and drop their comments.
func missingImports(name string, text []byte, present []*ast.ImportSpec) ([]*ast.ImportSpec, error) {
	repaired, err := imports.Process(name, text, nil)
	if err != nil {
		return nil, err
	}
	header, err := parser.ParseFile(token.NewFileSet(), name, repaired, parser.ImportsOnly)
	if err != nil {
		return nil, err
	}

	return slices.DeleteFunc(header.Imports, func(spec *ast.ImportSpec) bool {
		return slices.ContainsFunc(present, func(had *ast.ImportSpec) bool { return importPath(had) == importPath(spec) })
	}), nil
}

// packageNames remembers the name in the package clause of each import path.
type packageNames map[moduleImport]string

type moduleImport struct {
	module *source.Module
	path   string
}

// of gives the name under which each spec imports its package. A path does not
// tell: math/rand/v2 is rand, and a package may have any name in any directory.
func (known packageNames) of(ctx context.Context, m *source.Module, specs []*ast.ImportSpec) ([]string, error) {
	var unknown []string
	for _, spec := range specs {
		if _, ok := known[moduleImport{m, importPath(spec)}]; !ok {
			unknown = append(unknown, importPath(spec))
		}
	}
	if err := known.load(ctx, m, unknown); err != nil {
		return nil, err
	}

	names := make([]string, len(specs))
	for i, spec := range specs {
		names[i] = cmp.Or(alias(spec), known[moduleImport{m, importPath(spec)}])
	}
	return names, nil
}

func (known packageNames) load(ctx context.Context, m *source.Module, paths []string) error {
	if len(paths) == 0 {
		return nil
	}

	goCmd := gocmd.Command{Dir: m.Dir, Env: m.Project.Env()}
	settings, err := goCmd.Settings(ctx, "GOFLAGS")
	if err != nil {
		return err
	}
	out, err := goCmd.Output(ctx, slices.Concat([]string{"list", "-e", "-find", "-json=ImportPath,Name"}, settings.Readonly(), []string{"--"}, paths)...)
	if err != nil {
		return err
	}

	packages, err := gocmd.Decode[struct{ ImportPath, Name string }](out)
	for _, pkg := range packages {
		// A package whose files are all behind build tags is listed without a name.
		known[moduleImport{m, pkg.ImportPath}] = cmp.Or(pkg.Name, path.Base(pkg.ImportPath))
	}
	return err
}

func importPath(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "\"`") }

func alias(spec *ast.ImportSpec) string {
	if spec.Name == nil {
		return ""
	}
	return spec.Name.Name
}

// qualifiers gives the names that stand before a dot and are not local.
func qualifiers(file *ast.File) map[string]bool {
	names := map[string]bool{}
	for _, d := range source.Declarations(file) {
		lexical.Free(d.Node, func(use lexical.Use) {
			if use.Selected != "" {
				names[use.Ident.Name] = true
			}
		})
	}
	return names
}
