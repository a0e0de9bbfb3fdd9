// Package depguard checks imports against lists of allowed and denied packages.
package depguard

import (
	"fmt"
	"go/ast"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "depguard", Group: rule.Linters, Needs: rule.Syntax,
		Summary: "Checks imports against lists of allowed and denied packages.",
		URL:     "https://golangci-lint.run/docs/linters/configuration/#depguard",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	Rules map[string]listSettings `yaml:"rules"`
}

type listSettings struct {
	Mode  string   `yaml:"list-mode"`
	Files []string `yaml:"files"`
	Allow []string `yaml:"allow"`
	Deny  []struct {
		Pkg  string `yaml:"pkg"`
		Desc string `yaml:"desc"`
	} `yaml:"deny"`
}

func build(s settings, env rule.Env) ([]*analysis.Analyzer, error) {
	var lists []*list
	for _, name := range slices.Sorted(maps.Keys(s.Rules)) {
		// golangci-lint has lowered the case of every key by the time that it reports.
		l, err := newList(strings.ToLower(name), s.Rules[name], env)
		if err != nil {
			return nil, fmt.Errorf("rules.%s: %w", name, err)
		}
		lists = append(lists, l)
	}
	if lists == nil {
		lists = []*list{{name: "Main", allow: expand("$gostd")}}
	}

	return adapt.One(adapt.New("depguard", func(pass *analysis.Pass) error {
		for _, file := range pass.Files {
			// The position of the package clause is that in the user's file, also after cgo.
			path := filepath.ToSlash(pass.Fset.Position(file.Package).Filename)
			for _, l := range lists {
				if l.covers(path) {
					l.check(pass, file)
				}
			}
		}
		return nil
	}))
}

func (l *list) check(pass *analysis.Pass, file *ast.File) {
	for _, spec := range file.Imports {
		path := strings.Trim(spec.Path.Value, "\"`")
		allowed, advice := l.allows(path)
		if allowed || path == "C" {
			continue
		}

		message := fmt.Sprintf("import '%s' is not allowed from list '%s'", path, l.name)
		if advice != "" {
			message += ": " + advice
		}
		pass.Report(analysis.Diagnostic{Pos: spec.Pos(), End: spec.End(), Message: message})
	}
}
