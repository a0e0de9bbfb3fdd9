package golangci

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// Settings gives a pointer to a linter's or formatter's settings, which are the
// defaults if the file has none. It gives nil for a linter that takes none. The
// caller must not change them.
func (c *Config) Settings(linter string) any {
	if settings, ok := c.settings[linter]; ok {
		return settings
	}
	return defaultSettings(linter)
}

func defaultSettings(linter string) any {
	for _, r := range rule.Rules() {
		if r.Linter == linter && r.Linter != "" && r.Settings != nil {
			return r.Settings()
		}
	}
	return nil
}

// allSettings decodes the settings of the linters that are off too, since a flag can
// turn one on. It gives the names of the custom plugins.
func (d *decoder) allSettings(f file) (plugins []string) {
	linters := lowerKeys(f.Linters.Settings)
	d.section("linters.settings", linters, append(allLinters(), "custom"))
	d.section("formatters.settings", lowerKeys(f.Formatters.Settings), formatters)

	var custom map[string]struct {
		Settings any `yaml:"settings"`
	}
	key := d.settingsKey("custom")
	d.decode(key, linters["custom"], &custom)
	for _, name := range slices.Sorted(maps.Keys(custom)) {
		plugins = append(plugins, strings.ToLower(name))
		d.settings(key+"."+name+".settings", strings.ToLower(name), custom[name].Settings)
	}
	return plugins
}

func (d *decoder) section(key string, settings map[string]any, known []string) {
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if slices.Contains(known, name) {
			d.settings(d.settingsKey(name), name, settings[name])
		} else if !d.cfg.Version1 {
			d.unknownLinter(key+"."+name, name, known)
		}
	}
}

func (d *decoder) settingsKey(linter string) string {
	switch {
	case d.cfg.Version1:
		return "linters-settings." + linter
	case IsFormatter(linter):
		return "formatters.settings." + linter
	}
	return "linters.settings." + linter
}

// subscript is an index or a map's key in the path of a setting.
var subscript = regexp.MustCompile(`\[[^]]*]`)

func (d *decoder) settings(key, linter string, value any) {
	if value == nil || !have(linter) {
		return
	}
	settings := defaultSettings(linter)
	if settings == nil {
		settings = new(struct{})
	} else {
		d.cfg.settings[linter] = settings
	}

	for _, unknown := range d.decode(key, value, settings) {
		setting := subscript.ReplaceAllString(strings.TrimPrefix(unknown, key+"."), "")
		hint := ""
		if nearest, near := spelling.Nearest(setting, keysOf(settings)); near {
			hint = spelling.Hint(setting, []string{nearest})
		}
		name := linter + "." + setting
		d.lack(Lack{Name: name, Linter: linter}, unknown, "qualitygate does not have the setting %.200s%s", name, hint)
	}
}

func keysOf(settings any) []string {
	var keys []string
	for field := range reflect.TypeOf(settings).Elem().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		keys = append(keys, key)
	}
	return keys
}
