// Package golangci is a module plugin for golangci-lint. Importing it registers
// the linter "qualitygate", which runs the five gate rules under the project's
// .qualitygate.yaml, directives and baseline. It leaves vet and staticcheck to
// golangci-lint, which has them.
package golangci

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint/syntaxrule"
	"github.com/qualitygate/qualitygate/internal/vettool"
)

const name = "qualitygate"

func init() { register.Plugin(name, newPlugin) }

type plugin struct{}

func newPlugin(settings any) (register.LinterPlugin, error) {
	if _, err := register.DecodeSettings[struct{}](settings); err != nil {
		return nil, errors.New("the linter has no settings here: put them in .qualitygate.yaml")
	}
	return plugin{}, nil
}

func (plugin) GetLoadMode() string { return register.LoadModeSyntax }

// BuildAnalyzers scans the project. golangci-lint calls it for every command,
// so what goes wrong in the scan is an error only when the linter runs.
func (plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	dir, err := os.Getwd()
	key, findingsIn := vettool.Scan(dir)
	linter := &analysis.Analyzer{
		Name:             name,
		Doc:              "report missing doc comments, orphans, complexity, duplicates and overfull directories",
		RunDespiteErrors: true,
		Run:              func(pass *analysis.Pass) (any, error) { return nil, report(pass, findingsIn) },
	}
	// golangci-lint reuses a package's result while its files, its dependencies
	// and the analyzers' names stay the same. A clone, an orphan or a limit can
	// change without the first two, so one name stands for all such inputs.
	stamp := &analysis.Analyzer{
		Name:             fmt.Sprintf("%s_%x", name, key[:]),
		Doc:              "keep golangci-lint from reusing a stale result",
		RunDespiteErrors: true,
		Run:              func(*analysis.Pass) (any, error) { return nil, nil },
	}
	return []*analysis.Analyzer{linter, stamp}, err
}

func report(pass *analysis.Pass, findingsIn func(dir string) ([]finding.Finding, error)) error {
	files := syntaxrule.FilesOf(pass)
	if len(files) == 0 {
		return nil
	}
	findings, err := findingsIn(filepath.Dir(files[0]))
	positions := finding.NewPositions(pass.Fset, pass.Files)
	for _, f := range findings {
		if slices.Contains(files, f.File) {
			pass.Report(analysis.Diagnostic{Pos: positions.Pos(f.Place), Category: f.Rule, Message: f.Rule + ": " + f.Message})
		}
	}
	return err
}
