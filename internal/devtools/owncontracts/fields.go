package main

import (
	"cmp"
	"encoding"
	"reflect"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/report"
)

// jsonFields maps the path of each field of the JSON reports to a zero value. It
// reads their types, since a run shows only the fields that it has a value for.
func jsonFields() map[string]any {
	all := fields{}
	for _, t := range report.FieldTypes() {
		all.addStruct("", t, nil)
	}
	return all
}

type fields map[string]any

// add adds the fields that encoding/json makes of a type, which is inside the outer ones.
func (f fields) add(path string, t reflect.Type, outer []reflect.Type) {
	f[path] = map[string]any{}
	if slices.Contains(outer, t) {
		return
	}
	outer = append(outer, t)
	if reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		t = reflect.TypeFor[string]()
	}

	switch t.Kind() {
	case reflect.Pointer:
		f.add(path, t.Elem(), outer)
	case reflect.Map:
		f.add(path+".*", t.Elem(), outer)
	case reflect.Struct:
		f.addStruct(path, t, outer)
	case reflect.Slice, reflect.Array:
		f.add(path+"[]", t.Elem(), outer)
		f[path] = []any{}
	default:
		f[path] = reflect.Zero(t).Interface()
	}
}

func (f fields) addStruct(path string, t reflect.Type, outer []reflect.Type) {
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && field.Anonymous {
			f.addStruct(path, field.Type, outer)
		} else if name != "-" && field.IsExported() {
			f.add(strings.TrimPrefix(path+"."+cmp.Or(name, field.Name), "."), field.Type, outer)
		}
	}
}
