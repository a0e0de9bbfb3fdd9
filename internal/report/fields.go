package report

import "reflect"

// Fields are top-level fields that one gate adds to the JSON report: those of the
// struct T. They replace common fields of the same name.
type Fields[T any] struct{}

var fieldTypes = []reflect.Type{reflect.TypeFor[commonJSON]()}

// DeclareFields is for a package-level variable. Only declared fields can be set,
// so that none is missing from FieldTypes.
func DeclareFields[T any]() Fields[T] {
	fieldTypes = append(fieldTypes, reflect.TypeFor[T]())
	return Fields[T]{}
}

// Set puts the fields into a report.
func (Fields[T]) Set(r *Report, value T) { r.fields = append(r.fields, value) }

// FieldTypes lists the structs that JSON reports are made of.
func FieldTypes() []reflect.Type { return fieldTypes }
