package golangci

import (
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/rule"
)

// These are the names that `golangci-lint help linters` and `help formatters` print
// in version 2.15.0. A fast linter is one that needs no types.
var (
	standardLinters = []string{"errcheck", "govet", "ineffassign", "staticcheck", "unused"}

	fastLinters = strings.Fields(`
		asciicheck bidichk copyloopvar cyclop decorder depguard dogsled dupl dupword
		embeddedstructfieldcheck funcorder funlen gocheckcompilerdirectives gochecknoinits gocognit gocyclo
		godoclint godot godox goheader gomoddirectives gomodguard gomodguard_v2 goprintffuncname grouper
		inamedparam ineffassign interfacebloat iotamixing lll maintidx misspell mnd nakedret nestif nlreturn
		nolintlint nosprintfhostport promlinter tagalign testableexamples testpackage unqueryvet
		usestdlibvars whitespace wsl`)

	slowLinters = strings.Fields(`
		arangolint asasalint bodyclose canonicalheader clickhouselint containedctx contextcheck
		durationcheck err113 errcheck errchkjson errname errorlint exhaustive exhaustruct exhaustruct_v5
		exptostd fatcontext forbidigo forcetypeassert ginkgolinter gochecknoglobals gochecksumtype goconst
		gocritic gosec gosmopolitan govet iface importas intrange ireturn loggercheck makezero mirror
		modernize musttag nilerr nilnesserr nilnil noctx noinlineerr nonamedreturns paralleltest perfsprint
		prealloc predeclared protogetter reassign recvcheck revive rowserrcheck sloglint spancheck
		sqlclosecheck staticcheck tagliatelle testifylint thelper tparallel unconvert unparam unused
		usetesting varnamelen wastedassign wrapcheck wsl_v5 zerologlint`)

	formatters = []string{"gci", "gofmt", "gofumpt", "goimports", "golines", "swaggo"}
)

// Names lists every linter and formatter that golangci-lint knows.
func Names() []string {
	return slices.Sorted(slices.Values(slices.Concat(fastLinters, slowLinters, formatters)))
}

// IsFormatter reports whether a name is that of a formatter.
func IsFormatter(name string) bool { return slices.Contains(formatters, name) }

// allLinters gives golangci-lint's linters, and those that a custom binary adds.
func allLinters() []string {
	names := slices.Concat(fastLinters, slowLinters)
	for _, r := range rule.Rules() {
		if r.Group == rule.Linters {
			names = append(names, r.Name)
		}
	}
	return names
}

// have reports whether a linter or formatter is in this binary.
func have(name string) bool {
	return slices.ContainsFunc(rule.Rules(), func(r rule.Rule) bool { return r.Linter == name })
}
