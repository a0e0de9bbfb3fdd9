package exhaustive

import (
	"go/types"
	"maps"
	"reflect"

	"github.com/nishanths/exhaustive/passes/enumerated"
	"github.com/nishanths/exhaustive/passes/exhaustive"
	"golang.org/x/tools/go/analysis"
)

// run runs the library's analyzer after its two helpers, which list enumerations
// and type declarations. Their facts say nothing that the imported types do not,
// so they are derived here, and no dependency has to be analysed.
func run(outer *analysis.Pass) error {
	pass := *outer
	pass.ResultOf = maps.Clone(outer.ResultOf)
	imported := importedObjects(pass.Pkg)

	for _, helper := range exhaustive.Analyzer.Requires {
		if len(helper.FactTypes) == 0 {
			continue
		}
		facts := deriveFacts(helper, imported)
		pass.ExportObjectFact = func(obj types.Object, fact analysis.Fact) {
			facts = append(facts, analysis.ObjectFact{Object: obj, Fact: fact})
		}
		pass.AllObjectFacts = func() []analysis.ObjectFact { return facts }

		result, err := helper.Run(&pass)
		if err != nil {
			return err
		}
		pass.ResultOf[helper] = result
	}

	_, err := exhaustive.Analyzer.Run(&pass)
	return err
}

// importedObjects lists what is declared at the top of every package that pkg can see.
func importedObjects(pkg *types.Package) []types.Object {
	var objects []types.Object
	seen := map[*types.Package]bool{}
	var visit func(*types.Package)
	visit = func(importer *types.Package) {
		for _, p := range importer.Imports() {
			if seen[p] {
				continue
			}
			seen[p] = true
			for _, name := range p.Scope().Names() {
				objects = append(objects, p.Scope().Lookup(name))
			}
			visit(p)
		}
	}
	visit(pkg)
	return objects
}

// deriveFacts gives the facts that a helper would have stated about the objects.
func deriveFacts(helper *analysis.Analyzer, objects []types.Object) []analysis.ObjectFact {
	fact := reflect.New(reflect.TypeOf(helper.FactTypes[0]).Elem())
	applies := isTypeName
	if helper == enumerated.Analyzer {
		fact.Elem().FieldByName("Kind").SetString("constant")
		applies = isEnumMember
	}

	var facts []analysis.ObjectFact
	for _, obj := range objects {
		if applies(obj) {
			facts = append(facts, analysis.ObjectFact{Object: obj, Fact: fact.Interface().(analysis.Fact)})
		}
	}
	return facts
}

func isTypeName(obj types.Object) bool {
	_, ok := obj.(*types.TypeName)
	return ok && obj.Pkg() != types.Unsafe
}

// isEnumMember matches a constant whose type is a number or a string that its own package defines.
func isEnumMember(obj types.Object) bool {
	if _, ok := obj.(*types.Const); !ok {
		return false
	}
	named, ok := obj.Type().(*types.Named)
	if !ok || named.Obj().Pkg() != obj.Pkg() || named.TypeParams() != nil {
		return false
	}
	return named.Underlying().(*types.Basic).Info()&(types.IsNumeric|types.IsString) != 0
}
