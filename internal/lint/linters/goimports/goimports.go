// Package goimports adapts golang.org/x/tools/imports.
package goimports

import (
	"strings"

	"golang.org/x/tools/imports"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/lint/linters/importblock"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "goimports", Group: rule.Formatters, Needs: rule.Text,
		Summary: "Formats code as gofmt does, and adds, removes and groups imports.",
		URL:     "https://pkg.go.dev/golang.org/x/tools/cmd/goimports",
		Maker:   rule.WithFormatter(rule.Zero[settings], build),
	})
}

type settings struct {
	LocalPrefixes []string `yaml:"local-prefixes"`
}

var globals adapt.Globals

func build(s settings, _ rule.Env) (rule.Formatter, error) {
	guard := globals.Guard(func() error {
		imports.LocalPrefix = strings.Join(s.LocalPrefixes, ",")
		return nil
	})
	process := func(path string, text []byte, formatOnly bool) (out []byte, err error) {
		err = guard(func() error {
			out, err = imports.Process(path, text, &imports.Options{Comments: true, TabIndent: true, TabWidth: 8, FormatOnly: formatOnly})
			return err
		})
		return out, err
	}

	var dirs directories
	return func(path string, text []byte) ([]byte, error) {
		// To resolve imports, the library parses the file's whole directory and may
		// start the go command. Only a file whose imports need repair pays for that.
		if dirs.needsRepair(path, text) {
			return process(path, text, false)
		}
		return importblock.Arrange(text, func(text []byte) ([]byte, error) { return process(path, text, true) })
	}, nil
}
