package config_test

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"go.yaml.in/yaml/v3"

	_ "github.com/qualitygate/qualitygate/internal/cli"
	"github.com/qualitygate/qualitygate/internal/config"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters"
	"github.com/qualitygate/qualitygate/internal/source"
)

const schemaFile = "../../qualitygate.schema.json"

// TestSchema derives the JSON Schema from the structs that the config is
// validated by, and compares the committed file with it.
func TestSchema(t *testing.T) {
	root := schemaOf(t, config.Default().Document(), "")
	root["$schema"], root["title"] = "http://json-schema.org/draft-07/schema#", "qualitygate configuration"
	root["properties"].(schema)["version"].(schema)["maximum"] = config.Default().Version
	addLinters(root)
	data, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	data = append(data, '\n')
	if os.Getenv("UPDATE_SCHEMA") != "" {
		if err := os.WriteFile(schemaFile, data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	committed, _ := os.ReadFile(schemaFile)
	if diff := udiff.Unified("committed", "derived", string(committed), string(data)); diff != "" {
		t.Errorf("the schema is stale: run `UPDATE_SCHEMA=1 go test ./internal/config -run TestSchema`\n%s", diff)
	}
}

type schema = map[string]any

// schemaOf describes the type of v, which holds the default. It accepts whatever
// the validator does, such as null for any value and a number for text, and
// cannot see what a Validate method refuses.
func schemaOf(t *testing.T, v reflect.Value, check string) schema {
	typ := v.Type()
	if typ.Kind() == reflect.Pointer {
		if v.IsNil() {
			v = reflect.New(typ.Elem())
		}
		return schemaOf(t, v.Elem(), check)
	}
	_, custom := reflect.TypeAssert[yaml.Unmarshaler](reflect.New(typ))
	switch {
	case check == "targets":
		return schema{"anyOf": []schema{{"const": "auto"}, schemaOf(t, reflect.ValueOf([]source.Target(nil)), "")}}
	case typ.Kind() == reflect.Interface, custom && typ.Kind() != reflect.Struct:
		return schema{}
	case typ == reflect.TypeFor[time.Duration]():
		return schema{"type": []string{"string", "null"}, "pattern": `^[-+]?(0|(([0-9]+\.?[0-9]*|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$`}
	}
	s := schema{}
	var kinds string
	switch typ.Kind() {
	case reflect.Struct:
		kinds, s["properties"], s["additionalProperties"] = "object", propertiesOf(t, v), false
	case reflect.Map:
		kinds, s["additionalProperties"] = "object", schemaOf(t, reflect.Zero(typ.Elem()), "")
		if keys := constraints(t, check); len(keys) > 0 {
			s["propertyNames"] = keys
		}
	case reflect.Slice:
		kinds, s["items"] = "array", schemaOf(t, reflect.Zero(typ.Elem()), check)
	default:
		s = constraints(t, check)
		kinds = map[reflect.Kind]string{
			reflect.Bool: "boolean", reflect.Int: "integer", reflect.Float64: "number", reflect.String: "string number boolean",
		}[typ.Kind()]
	}
	if kinds == "" {
		t.Fatalf("no JSON type is known for %v", typ)
	}
	if !custom { // which reads other forms too
		s["type"] = strings.Fields(kinds + " null")
	}
	return s
}

func propertiesOf(t *testing.T, v reflect.Value) schema {
	properties := schema{}
	for key, field := range config.Fields(v.Type()) {
		value := v.FieldByIndex(field.Index)
		s := schemaOf(t, value, field.Tag.Get("check"))
		if doc := fieldDoc(t, v.Type(), field); doc != "" {
			s["description"] = strings.Replace(doc, field.Name, "`"+key+"`", 1)
		}
		if value.Kind() == reflect.Bool || value.Kind() != reflect.Struct && !value.IsZero() {
			s["default"] = value.Interface()
			if d, ok := reflect.TypeAssert[time.Duration](value); ok {
				s["default"] = d.String()
			}
		}
		properties[key] = s
	}
	return properties
}

func constraints(t *testing.T, check string) schema {
	switch name, arg, _ := strings.Cut(check, "="); name {
	case "", "glob", "regexp": // Go's regular expressions are not JSON Schema's
		return schema{}
	case "min":
		least, _ := strconv.ParseFloat(arg, 64)
		return schema{"minimum": least}
	case "oneof":
		return enum(strings.Split(arg, "|"))
	case "tag":
		return schema{"pattern": `^[^\s,!&|()]+$`}
	case "rule":
		return schema{"$ref": "#/definitions/rule"}
	}
	t.Fatalf("the schema has no form for the check %q", check)
	return nil
}

func enum(names []string) schema {
	var values []any
	for _, name := range names {
		values = append(values, name)
	}
	return schema{"enum": append(values, nil)}
}

// fieldDoc reads a field's doc comment from the source of the struct that declares it.
func fieldDoc(t *testing.T, owner reflect.Type, field reflect.StructField) string {
	name := field.Name
	if len(field.Index) > 1 {
		owner = owner.FieldByIndex(field.Index[:len(field.Index)-1]).Type
	}
	module := strings.TrimSuffix(reflect.TypeFor[config.Config]().PkgPath(), "internal/config")
	paths, _ := filepath.Glob(filepath.Join("../..", strings.TrimPrefix(owner.PkgPath(), module), "*.go"))
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		var spec *ast.TypeSpec
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.TypeSpec:
				spec = n
			case *ast.Field:
				if spec != nil && spec.Name.Name == owner.Name() && n.Pos() < spec.End() && len(n.Names) > 0 && n.Names[0].Name == name {
					return strings.Join(strings.Fields(n.Doc.Text()), " ")
				}
			}
		}
	}
	return ""
}
