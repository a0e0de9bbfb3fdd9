package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/rule"
)

// A section is a top-level key that belongs to one gate or rule.
type section struct {
	key string
	// defaults gives a pointer to new options. Without it, the key is passed over.
	defaults func() any
}

// gateSections are known by name to every program, so that one which links only
// the static rules can still read a config that has them.
var gateSections = []section{{key: "coverage"}, {key: "mutation"}, {key: "contracts"}, {key: "lanes"}, {key: "release"}}

// Register gives a gate's key its type and its defaults. A gate calls it from an
// init function. The sections of rules follow from their descriptors.
func Register[T any](key string, defaults func() T) {
	for i, s := range gateSections {
		if s.key == key {
			gateSections[i].defaults = func() any { return new(defaults()) }
		}
	}
}

func ruleSections() []section {
	var all []section
	for _, r := range rule.Rules() {
		if r.Group == rule.Gate && r.Settings != nil {
			all = append(all, section{r.Name, r.Settings})
		}
	}
	return all
}

// newDocument gives a pointer to a struct that has every key of the file, at its
// default. Its first field is General.
func newDocument() reflect.Value {
	override := newStruct(Override{}, ruleSections()).Elem().Type()
	overrides := section{"overrides", reflect.New(reflect.SliceOf(override)).Interface}
	return newStruct(General{Version: version}, slices.Concat(ruleSections(), []section{overrides}, gateSections))
}

// newStruct gives a pointer to a struct with the keys of inline, and then the sections.
func newStruct(inline any, sections []section) reflect.Value {
	fields := []reflect.StructField{{Name: "Inline", Type: reflect.TypeOf(inline), Tag: `yaml:",inline"`}}
	defaults := []reflect.Value{reflect.ValueOf(inline)}
	for i, s := range sections {
		value := reflect.ValueOf(new(any)).Elem()
		if s.defaults != nil {
			value = reflect.ValueOf(s.defaults()).Elem()
		}
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("Section", i), Type: value.Type(), Tag: reflect.StructTag(`yaml:"` + s.key + `"`)})
		defaults = append(defaults, value)
	}

	made := reflect.New(reflect.StructOf(fields))
	for i, value := range defaults {
		made.Elem().Field(i).Set(value)
	}
	return made
}

// Document gives the whole config as one struct, whose `yaml` tags are the keys.
func (c *Config) Document() reflect.Value { return reflect.ValueOf(c.document).Elem() }

// Field gives the value under a dotted key such as "complexity.cognitive", which
// can be set. It gives the zero Value if there is no such key.
func (c *Config) Field(key string) reflect.Value {
	value := c.Document()
	for name := range strings.SplitSeq(key, ".") {
		if value.Kind() != reflect.Struct { // the section of a gate that is not linked
			return reflect.Value{}
		}
		field, ok := fields(value.Type())[name]
		if !ok {
			return reflect.Value{}
		}
		value = value.FieldByIndex(field.Index)
	}
	return value
}

// Get gives the value under a key, or the zero T if there is no such key.
func Get[T any](c *Config, key string) (value T) {
	if field := c.Field(key); field.IsValid() {
		value, _ = reflect.TypeAssert[T](field)
	}
	return value
}

// Settings gives a pointer to the section of one of our rules, or nil if it has none.
func (c *Config) Settings(r rule.Rule) any {
	if r.Settings == nil {
		return nil
	}
	return c.Field(r.Name).Addr().Interface()
}

// Globs gives all the globs in the section of one of our rules.
func (c *Config) Globs(r rule.Rule) []string {
	if r.Settings == nil {
		return nil
	}
	return globsIn(c.Field(r.Name), false)
}

// globsIn gives the strings at any depth below a field that is checked as a glob.
func globsIn(value reflect.Value, isGlob bool) []string {
	var globs []string
	switch value.Kind() {
	case reflect.Struct:
		for field, inner := range value.Fields() {
			globs = append(globs, globsIn(inner, field.Tag.Get("check") == "glob")...)
		}
	case reflect.Slice:
		for _, item := range value.Seq2() {
			globs = append(globs, globsIn(item, isGlob)...)
		}
	case reflect.String:
		if isGlob {
			globs = []string{value.String()}
		}
	}
	return globs
}
