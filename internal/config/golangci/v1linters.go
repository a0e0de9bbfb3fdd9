package golangci

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// v1Presets has the linters of each preset of version 1.
var v1Presets = map[string]string{
	"bugs": `asasalint asciicheck bidichk bodyclose contextcheck durationcheck errcheck errchkjson errorlint
		exhaustive gocheckcompilerdirectives gochecksumtype gosec gosmopolitan govet loggercheck
		makezero musttag nilerr nilnesserr noctx protogetter reassign recvcheck rowserrcheck spancheck
		sqlclosecheck staticcheck testifylint zerologlint`,
	"comment":     `dupword godot godox misspell`,
	"complexity":  `cyclop funlen gocognit gocyclo maintidx nestif`,
	"error":       `err113 errcheck errorlint wrapcheck`,
	"format":      `gci gofmt gofumpt goimports`,
	"import":      `depguard gci goimports gomodguard`,
	"metalinter":  `gocritic govet revive staticcheck`,
	"module":      `depguard gomoddirectives gomodguard`,
	"performance": `bodyclose fatcontext noctx perfsprint prealloc`,
	"sql":         `rowserrcheck sqlclosecheck`,
	"style": `asciicheck canonicalheader containedctx copyloopvar decorder depguard dogsled dupl err113
		errname exhaustruct exptostd forbidigo forcetypeassert ginkgolinter gochecknoglobals
		gochecknoinits goconst gocritic godot godox goheader gomoddirectives gomodguard goprintffuncname
		gosimple grouper iface importas inamedparam interfacebloat intrange ireturn lll loggercheck
		makezero mirror misspell mnd musttag nakedret nilnil nlreturn nolintlint nonamedreturns
		nosprintfhostport paralleltest predeclared promlinter revive sloglint stylecheck tagalign
		tagliatelle testpackage tparallel unconvert usestdlibvars varnamelen wastedassign whitespace
		wrapcheck wsl`,
	"test":   `exhaustruct paralleltest testableexamples testifylint testpackage thelper tparallel usetesting`,
	"unused": `ineffassign unparam unused`,
}

var (
	// v1Aliases has the other names that some linters had.
	v1Aliases = map[string]string{
		"gas": "gosec", "goerr113": "err113", "gomnd": "mnd", "logrlint": "loggercheck",
		"vet": "govet", "vetshadow": "govet", "megacheck": "staticcheck gosimple unused",
	}
	// v1Removed has the linters that version 2 does not.
	v1Removed = strings.Fields(`deadcode execinquery exhaustivestruct exportloopref golint ifshort
		interfacer maligned nosnakecase scopelint structcheck tenv varcheck`)
	v1Formatters = []string{"gci", "gofmt", "gofumpt", "goimports"}
	// staticcheckParts were three linters, and are one in version 2.
	staticcheckParts = []string{"gosimple", "stylecheck", "staticcheck"}
)

type v1Linters struct {
	Enable     []string `yaml:"enable"`
	Disable    []string `yaml:"disable"`
	EnableAll  bool     `yaml:"enable-all"`
	DisableAll bool     `yaml:"disable-all"`
	Presets    []string `yaml:"presets"`
	Fast       bool     `yaml:"fast"`
}

// v1Enabled gives the linters that run, with the parts of staticcheck still apart.
// One is true if the file asks for it, and false if only enable-all does.
func (d *decoder) v1Enabled(l v1Linters, plugins []string) map[string]bool {
	on := map[string]bool{}
	add := func(asked bool, names ...string) {
		for _, name := range names {
			on[name] = asked
		}
	}

	switch {
	case l.EnableAll && l.DisableAll:
		d.fail("linters.enable-all", "it cannot be set together with disable-all")
	case l.EnableAll:
		add(false, slices.Concat(allLinters(), v1Formatters, staticcheckParts)...)
	case !l.DisableAll:
		add(true, append([]string{"gosimple"}, standardLinters...)...)
	}
	if !l.DisableAll {
		add(true, plugins...)
	}
	for i, preset := range l.Presets {
		d.oneOf(fmt.Sprintf("linters.presets[%d]", i), preset, slices.Sorted(maps.Keys(v1Presets))...)
		add(true, strings.Fields(v1Presets[preset])...)
	}
	if l.Fast {
		maps.DeleteFunc(on, func(name string, _ bool) bool { return !slices.Contains(fastLinters, name) && !IsFormatter(name) })
	}

	add(true, withoutAliases(l.Enable)...)
	for _, name := range append(withoutAliases(l.Disable), "typecheck") {
		delete(on, name)
	}
	return on
}

// v1Selection writes the linters that run into the sections of version 2.
func (d *decoder) v1Selection(on map[string]bool, plugins []string, f *file) {
	var enabled, removed []string
	for _, name := range slices.Sorted(maps.Keys(on)) {
		switch {
		case slices.Contains(v1Removed, name):
			removed = append(removed, name)
		case IsFormatter(name):
			f.Formatters.Enable = append(f.Formatters.Enable, name)
		case on[name]:
			f.Linters.Enable = append(f.Linters.Enable, v2Name(name))
		default:
			enabled = append(enabled, v2Name(name))
		}
	}
	if removed != nil {
		d.warn("linters.enable", "golangci-lint has removed %s, and they do not run here either", strings.Join(removed, ", "))
	}

	f.Linters.Default = "none"
	if enabled != nil {
		enabled = append(enabled, f.Linters.Enable...)
		f.Linters.Default = "all"
		f.Linters.Disable = slices.DeleteFunc(append(allLinters(), plugins...), func(name string) bool { return slices.Contains(enabled, name) })
	}
}

func withoutAliases(names []string) []string {
	var plain []string
	for _, name := range names {
		name = strings.ToLower(name)
		plain = append(plain, strings.Fields(cmp.Or(v1Aliases[name], name))...)
	}
	return plain
}

func v2Name(name string) string {
	if slices.Contains(staticcheckParts, name) {
		return "staticcheck"
	}
	return name
}
