package config

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/qualitygate/qualitygate/internal/config/yamlfile"
	"github.com/qualitygate/qualitygate/internal/finding"
)

// A Setting is one key that is in force, with its value.
type Setting struct {
	Key   string `json:"key"`
	Value any    `json:"value"`
	// From has the places that gave the value: none for a default, and several for
	// a list that overrides have added to.
	From []finding.Place `json:"from"`
}

// InForce lists every setting, by key.
func (c *Config) InForce() ([]Setting, error) {
	byKey := map[string]Setting{}
	addDefaults(byKey, "", c.Document())
	if err := c.addWritten(byKey, "", c.tree); err != nil {
		return nil, err
	}

	if c.Lint != nil {
		from := []finding.Place{{File: c.Lint.Path}}
		byKey["linters.enable"] = Setting{"linters.enable", append([]string{}, c.Lint.Linters...), from}
		byKey["formatters.enable"] = Setting{"formatters.enable", append([]string{}, c.Lint.Formatters...), from}
		delete(byKey, "linters")
		delete(byKey, "formatters")
	}

	var settings []Setting
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		// Their effect is in the other keys.
		if key != "overrides" {
			settings = append(settings, byKey[key])
		}
	}
	return settings, nil
}

func addDefaults(byKey map[string]Setting, key string, v reflect.Value) {
	if v.Kind() == reflect.Struct {
		for name, field := range fields(v.Type()) {
			addDefaults(byKey, join(key, name), v.FieldByIndex(field.Index))
		}
		return
	}

	value := v.Interface()
	if d, ok := value.(time.Duration); ok {
		value = d.String()
	}
	if v.Kind() == reflect.Slice && v.Len() == 0 {
		value = []any{}
	}
	byKey[key] = Setting{Key: key, Value: value, From: []finding.Place{}}
}

func (c *Config) addWritten(byKey map[string]Setting, key string, n *yaml.Node) error {
	if yamlfile.IsNull(n) {
		return nil
	}
	if n.Kind == yaml.MappingNode {
		for _, p := range inForce(n) {
			delete(byKey, key) // the default of a map
			if err := c.addWritten(byKey, join(key, p.key.Value), p.value); err != nil {
				return err
			}
		}
		return nil
	}

	s := Setting{Key: key, From: []finding.Place{c.origins.place(n)}}
	if c.origins[n] == "" { // lists that were joined
		s.From = []finding.Place{}
		for _, item := range n.Content {
			s.From = append(s.From, c.origins.place(item))
		}
		s.From = slices.Compact(s.From)
	}
	err := n.Decode(&s.Value)
	byKey[key] = s
	return err
}

func join(key, name string) string { return strings.TrimPrefix(key+"."+name, ".") }
