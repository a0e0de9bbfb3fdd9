package golangci

import (
	"fmt"
	"maps"
	"slices"

	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// Enabled reports whether the config turns on a linter or formatter.
func (c *Config) Enabled(name string) bool {
	_, isLinter := slices.BinarySearch(c.Linters, name)
	return isLinter || slices.Contains(c.Formatters, name)
}

func (d *decoder) selectLinters(section lintersSection, plugins []string) {
	const byDefault = "linters.default"
	// keys has, for each linter that runs, the key that turned it on.
	keys := map[string]string{}
	defaults := map[string][]string{"standard": standardLinters, "all": allLinters(), "fast": fastLinters}
	set := d.oneOf(byDefault, section.Default, "standard", "all", "none", "fast")
	for _, name := range defaults[set] {
		keys[name] = byDefault
	}
	if set == "standard" || set == "all" {
		for _, name := range plugins {
			keys[name] = d.settingsKey("custom") + "." + name
		}
	}

	known := slices.Concat(allLinters(), plugins)
	for i, name := range section.Enable {
		keys[name] = d.listKey("linters.enable", i)
		d.refuseFormatter(keys[name], name)
	}
	for i, name := range section.Disable {
		key := d.listKey("linters.disable", i)
		if !d.refuseFormatter(key, name) && !slices.Contains(known, name) {
			d.unknownLinter(key, name, known)
		}
		delete(keys, name)
	}

	d.cfg.Linters = slices.Sorted(maps.Keys(keys))
	for _, name := range d.cfg.Linters {
		noun := "linter"
		if slices.Contains(plugins, name) {
			noun = "plugin"
		}
		d.need(Lack{Name: name, Implied: keys[name] == byDefault && set != "standard"}, keys[name], noun, known)
	}
}

func (d *decoder) selectFormatters(names []string) {
	linters := allLinters()
	for i, name := range names {
		key := d.listKey("formatters.enable", i)
		if slices.Contains(linters, name) {
			d.fail(key, "%s is a linter: list it under linters.enable", name)
		}
		d.need(Lack{Name: name}, key, "formatter", formatters)
	}
	d.cfg.Formatters = slices.Compact(slices.Sorted(slices.Values(names)))
}

// need records the lack of a linter, if we do lack it. An unknown name is no error,
// since a later golangci-lint may know it.
func (d *decoder) need(l Lack, key, noun string, known []string) {
	switch {
	case !slices.Contains(known, l.Name):
		d.lack(l, key, "unknown %s %.200q%s", noun, l.Name, spelling.Hint(l.Name, known))
	case !have(l.Name):
		d.lack(l, key, "qualitygate does not have the %s %s", noun, l.Name)
	}
}

func (d *decoder) refuseFormatter(key, name string) bool {
	if IsFormatter(name) {
		d.fail(key, "%s is a formatter: those run if formatters.enable lists them", name)
	}
	return IsFormatter(name)
}

func (d *decoder) unknownLinter(key, name string, known []string) {
	tell := d.warn
	if d.strict {
		tell = d.fail
	}
	tell(key, "unknown linter %.200q%s", name, spelling.Hint(name, known))
}

// listKey names an item of a list of linters. Version 1 has one list, whose order is lost.
func (d *decoder) listKey(list string, i int) string {
	if d.cfg.Version1 {
		return "linters.enable"
	}
	return fmt.Sprintf("%s[%d]", list, i)
}
