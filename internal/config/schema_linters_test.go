package config_test

import (
	"reflect"
	"strings"

	"github.com/qualitygate/qualitygate/internal/config/golangci"
	"github.com/qualitygate/qualitygate/internal/rule"
)

// addLinters describes the sections that golangci-lint's decoder reads. That takes
// values loosely, such as "120" for 120, so the schema has their keys and not their types.
func addLinters(root schema) {
	var linters, formatters []string
	for _, name := range golangci.Names() {
		if golangci.IsFormatter(name) {
			formatters = append(formatters, name)
		} else {
			linters = append(linters, name)
		}
	}
	root["definitions"] = schema{
		"rule":               suggest(rule.Selectors()), // any check's name is valid too
		"linter-settings":    settingsOf(linters),
		"formatter-settings": settingsOf(formatters),
	}

	files := schema{"generated": enum([]string{"strict", "lax", "disable"}), "warn-unused": schema{}, "paths": schema{}}
	conditions := object(schema{"linters": schema{}, "path": schema{}, "path-except": schema{}, "text": schema{}, "source": schema{}})
	exclusions := schema{
		"paths-except": schema{}, "rules": schema{"items": conditions},
		"presets": schema{"items": enum([]string{"comments", "common-false-positives", "legacy", "std-error-handling"})},
	}
	for key, value := range files {
		exclusions[key] = value
	}

	names := schema{"items": suggest(linters)}
	linterSettings, formatterSettings := schema{"$ref": "#/definitions/linter-settings"}, schema{"$ref": "#/definitions/formatter-settings"}
	properties := root["properties"].(schema)
	describe(properties, "linters", schema{
		"default": enum([]string{"standard", "all", "none", "fast"}), "enable": names, "disable": names,
		"settings": linterSettings, "exclusions": object(exclusions),
	})
	describe(properties, "formatters", schema{
		"enable": schema{"items": suggest(formatters)}, "settings": formatterSettings, "exclusions": object(files),
	})

	override := properties["overrides"].(schema)["items"].(schema)["properties"].(schema)
	describe(override, "linters", schema{"settings": linterSettings})
	describe(override, "formatters", schema{"settings": formatterSettings})
}

func describe(parent schema, key string, properties schema) {
	s := object(properties)
	s["description"] = parent[key].(schema)["description"]
	parent[key] = s
}

func object(properties schema) schema {
	return schema{"properties": properties, "additionalProperties": false}
}

// suggest offers names for completion, and accepts others.
func suggest(names []string) schema {
	return schema{"anyOf": []schema{enum(names), {"type": "string"}}}
}

func settingsOf(linters []string) schema {
	properties := schema{}
	for _, name := range linters {
		if rules := rule.Named(name); rules != nil && rules[0].Linter == name && rules[0].Settings != nil {
			properties[name] = keysOf(reflect.TypeOf(rules[0].Settings()))
		}
	}
	return schema{"properties": properties}
}

func keysOf(t reflect.Type) schema {
	switch t.Kind() {
	case reflect.Pointer:
		return keysOf(t.Elem())
	case reflect.Slice:
		return wrap("items", keysOf(t.Elem()))
	case reflect.Map:
		return wrap("additionalProperties", keysOf(t.Elem()))
	case reflect.Struct:
		properties := schema{}
		addKeys(properties, t)
		return schema{"properties": properties}
	}
	return schema{}
}

func addKeys(properties schema, t reflect.Type) {
	for field := range t.Fields() {
		key, flags, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if flags == "inline" {
			addKeys(properties, field.Type)
		} else if key != "" && key != "-" {
			properties[key] = keysOf(field.Type)
		}
	}
}

func wrap(key string, inner schema) schema {
	if len(inner) == 0 {
		return inner
	}
	return schema{key: inner}
}
