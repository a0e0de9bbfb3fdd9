package golangci

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// v1Renamed has the settings that version 2 has under another key.
var v1Renamed = map[string]string{
	"goconst.ignore-strings":           "ignore-string-values",
	"misspell.ignore-words":            "ignore-rules",
	"predeclared.q":                    "qualified-name",
	"wrapcheck.ignoresigs":             "ignore-sigs",
	"wrapcheck.ignoresigregexps":       "ignore-sig-regexps",
	"wrapcheck.ignorepackageglobs":     "ignore-package-globs",
	"wrapcheck.ignoreinterfaceregexps": "ignore-interface-regexps",
}

// v1Obsolete has the settings that do nothing that the rest of the config does not:
// which files are generated and which Go they are in is said once for all linters.
var v1Obsolete = strings.Fields(`
	exhaustive.check-generated gci.skip-generated gofumpt.lang-version gosec.exclude-generated
	nolintlint.allow-leading-space revive.ignore-generated-header staticcheck.go unused.check-exported
	unused.exported-is-used unused.go usestdlibvars.os-dev-null usestdlibvars.syslog-priority`)

// v1SkipTests has the settings that became a rule which excludes test files.
var v1SkipTests = []string{"asasalint.ignore-test", "cyclop.skip-tests", "goconst.ignore-tests", "gosmopolitan.ignore-tests"}

// v1Settings moves the settings into the sections of version 2. One that has no
// counterpart stays as it is, and so is found to be lacking.
func (d *decoder) v1Settings(all map[string]any, enabled map[string]bool, f *file) {
	var written map[string]map[string]any
	d.decode("linters-settings", lowerKeys(all), &written)
	byLinter := map[string]map[string]any{"gosmopolitan": {}}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		byLinter[cmp.Or(v1Aliases[name], name)] = lowerKeys(written[name])
	}
	if _, set := byLinter["gosmopolitan"]["ignore-tests"]; !set {
		byLinter["gosmopolitan"]["ignore-tests"] = true // its default
	}
	byLinter["staticcheck"] = d.mergeStaticcheck(byLinter, enabled)

	f.Linters.Settings, f.Formatters.Settings = map[string]any{}, map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(byLinter)) {
		settings := byLinter[name]
		for _, key := range slices.Sorted(maps.Keys(settings)) {
			d.v1Setting(name, key, settings)
		}
		if IsFormatter(name) {
			f.Formatters.Settings[name] = settings
		} else {
			f.Linters.Settings[name] = settings
		}
	}
}

// v1Setting converts one key in a linter's settings.
func (d *decoder) v1Setting(linter, key string, settings map[string]any) {
	name, value := linter+"."+key, settings[key]
	switch {
	case v1Renamed[name] != "":
		if pattern, ok := value.(string); ok && linter == "goconst" {
			value = []any{pattern} // one expression, which may have commas
		}
		settings[v1Renamed[name]] = value
	case slices.Contains(v1Obsolete, name):
	case slices.Contains(v1SkipTests, name):
		if decoded[bool](d, name, value) {
			d.exclude("", conditions{Linters: []string{linter}, Path: `_test\.go$`})
		}
	case d.v1Replaced(name, value, settings):
	default:
		v1Values(name, value)
		return
	}
	delete(settings, key)
}

// v1Replaced sets what took the place of a setting, and reports whether anything did.
func (d *decoder) v1Replaced(name string, value any, settings map[string]any) bool {
	switch name {
	case "copyloopvar.ignore-alias":
		settings["check-alias"] = !decoded[bool](d, name, value)
	case "gci.local-prefixes":
		settings["sections"] = []any{"standard", "default", "prefix(" + decoded[string](d, name, value) + ")"}
	case "godot.check-all":
		if decoded[bool](d, name, value) {
			settings["scope"] = "all"
		}
	case "sloglint.context-only":
		if decoded[bool](d, name, value) {
			settings["context"] = "all"
		}
	case "govet.check-shadowing":
		if decoded[bool](d, name, value) && !decoded[bool](d, "govet.enable-all", settings["enable-all"]) {
			settings["enable"] = append(decoded[[]string](d, "govet.enable", settings["enable"]), "shadow")
		}
	default:
		return false
	}
	return true
}

// v1Values converts, in place, what changed inside a setting that kept its key.
func v1Values(name string, value any) {
	switch name {
	case "forbidigo.forbid":
		list, _ := value.([]any)
		for i, item := range list {
			entry, ok := item.(map[string]any)
			if !ok {
				list[i] = map[string]any{"pattern": item}
			} else if p, ok := entry["p"]; ok {
				entry["pattern"] = p
				delete(entry, "p")
			}
		}
	case "gocritic.settings":
		checks, _ := value.(map[string]any)
		ruleguard, _ := checks["ruleguard"].(map[string]any)
		if rules, ok := ruleguard["rules"].(string); ok {
			ruleguard["rules"] = strings.ReplaceAll(rules, "${configDir}", "${config-path}")
		}
	}
}

// partChecks has the checks that each part of staticcheck ran by default.
var partChecks = map[string][]string{
	"gosimple":    {"S1*"},
	"stylecheck":  {"ST*", "-ST1000", "-ST1003", "-ST1016", "-ST1020", "-ST1021", "-ST1022"},
	"staticcheck": {"SA*"},
}

// mergeStaticcheck gives one linter the settings of the three that became it. As
// after `golangci-lint migrate`, "all" then stands for the checks of all three.
func (d *decoder) mergeStaticcheck(byLinter map[string]map[string]any, enabled map[string]bool) map[string]any {
	merged := map[string]any{}
	var defaults, checks []string
	for _, part := range staticcheckParts {
		if _, on := enabled[part]; !on {
			continue
		}
		maps.Copy(merged, byLinter[part])
		own := decoded[[]string](d, part+".checks", byLinter[part]["checks"])
		if len(own) == 0 {
			defaults = append(defaults, partChecks[part]...)
		}
		checks = append(checks, own...)
	}
	if checks == nil {
		return merged
	}

	// One part's "all" must not undo what another part turned off.
	some := slices.DeleteFunc(slices.Clone(checks), func(check string) bool { return check == "all" || check == "*" })
	if len(some) < len(checks) {
		defaults = []string{"all"}
	}
	merged["checks"] = append(defaults, some...)
	return merged
}

// decoded gives the value of a setting such as "govet.enable" as a T.
func decoded[T any](d *decoder, name string, value any) (result T) {
	d.decode("linters-settings."+name, value, &result)
	return result
}
