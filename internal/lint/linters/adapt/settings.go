package adapt

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// Flags holds values for an analyzer's flags, by name. A []string is joined with
// commas, and any other value is formatted as by fmt.Sprint.
type Flags map[string]any

// FlagsOf gives a flag for each field of a struct of settings. Its name is the
// field's `flag` tag, or else its `yaml` tag, and "-" leaves the field out. The
// fields of an inner struct are named "outer.inner".
func FlagsOf(settings any) Flags {
	flags := Flags{}
	for field, value := range reflect.ValueOf(settings).Fields() {
		name := cmp.Or(field.Tag.Get("flag"), field.Tag.Get("yaml"))
		if value.Kind() != reflect.Struct {
			flags[name] = text(value.Interface())
			continue
		}
		for inner, v := range FlagsOf(value.Interface()) {
			flags[name+"."+inner] = v
		}
	}
	delete(flags, "-")
	return flags
}

func text(value any) string {
	if list, ok := value.([]string); ok {
		return strings.Join(list, ",")
	}
	return fmt.Sprint(value)
}

// Are lists, in order, the flags that have this value.
func (f Flags) Are(value bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(name string) bool { return text(f[name]) != text(value) })
}

// Set gives the analyzer's flags these values.
func (f Flags) Set(a *analysis.Analyzer) error {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if err := a.Flags.Set(name, text(f[name])); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// Configure sets the flags of an analyzer that shares them with no other, and
// gives it as a Maker does.
func Configure(a *analysis.Analyzer, flags Flags) ([]*analysis.Analyzer, error) {
	if err := flags.Set(a); err != nil {
		return nil, err
	}
	return One(a)
}

// OneOf refuses a value of the setting under key that is not a valid one.
func OneOf(key string, valid []string, values ...string) error {
	for _, value := range values {
		if !slices.Contains(valid, value) {
			return fmt.Errorf("%s: %q is not one of %s", key, value, strings.Join(valid, ", "))
		}
	}
	return nil
}

// Regexps refuses a value of the setting under key that is no regular expression.
func Regexps(key string, patterns ...string) error {
	for _, pattern := range patterns {
		if _, err := regexp.Compile(pattern); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}
