package golangci

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-viper/mapstructure/v2"

	"github.com/qualitygate/qualitygate/internal/config/yamlfile"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A decoder builds one Config, and gathers all that is wrong with its file.
type decoder struct {
	cfg *Config
	// strict is for our own file.
	strict bool
	lines  keyLines
	errs   []error
}

// decode fills the struct that into points to, as loosely as golangci-lint would:
// "22" is a number, and "a,b" a list. It gives the keys for which there is no field.
func (d *decoder) decode(key string, value, into any) (unknown []string) {
	var meta mapstructure.Metadata
	d.report(key, decodeLoosely(key, value, into, &meta))
	slices.Sort(meta.Unused)
	return meta.Unused
}

func decodeLoosely(key string, value, into any, meta *mapstructure.Metadata) error {
	library, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		Result: into, Metadata: meta, RootName: key,
		TagName: "yaml", SquashTagOption: "inline",
		WeaklyTypedInput: true, ZeroFields: true,
		DecodeHook: mapstructure.ComposeDecodeHookFunc(mapstructure.StringToWeakSliceHookFunc(","), prepareStruct),
	})
	if err != nil {
		return err
	}
	return library.Decode(value)
}

// prepareStruct is the library's hook for a value that is to fill a struct.
func prepareStruct(_, to reflect.Type, value any) (any, error) {
	if to.Kind() != reflect.Struct {
		return value, nil
	}
	m, ok := value.(map[string]any)
	if !ok {
		return nil, fmt.Errorf("want keys with values, not %s", describe(value))
	}
	return lowerKeys(m), nil
}

// lowerKeys gives a copy of a mapping with its keys in lower case, and with "a.b"
// as the key b under a. golangci-lint reads all keys so.
func lowerKeys(m map[string]any) map[string]any {
	lower := map[string]any{}
	// The order puts "a" before "a.b".
	for _, key := range slices.Sorted(maps.Keys(m)) {
		first, rest, dotted := strings.Cut(key, ".")
		first = strings.ToLower(first)
		if !dotted || strings.Count(key, ".") > yamlfile.MaxDepth {
			lower[strings.ToLower(key)] = m[key]
			continue
		}

		inner := map[string]any{}
		if old, ok := lower[first].(map[string]any); ok {
			inner = old
		}
		inner[rest], lower[first] = m[key], inner
	}
	return lower
}

// report takes the library's error apart, and words each part without Go's types.
func (d *decoder) report(key string, err error) {
	switch e := err.(type) { //nolint:errorlint // each wrapper is a step of the walk
	case nil:
	case *mapstructure.DecodeError:
		d.report(cmp.Or(e.Name(), key), e.Unwrap())
	case *mapstructure.ParseError:
		d.fail(key, "want %s, not %s", kindOf(e.Expected), describe(e.Value))
	case *mapstructure.UnconvertibleTypeError:
		d.fail(key, "want %s, not %s", kindOf(e.Expected), describe(e.Value))
	case interface{ Unwrap() []error }:
		for _, part := range e.Unwrap() {
			d.report(key, part)
		}
	case interface{ Unwrap() error }:
		d.report(key, errors.Unwrap(err))
	default:
		d.fail(key, "%v", err)
	}
}

func kindOf(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "text"
	case reflect.Map:
		return "keys with values"
	}
	return "a number"
}

func describe(value any) string {
	switch value.(type) {
	case map[string]any:
		return "keys with values"
	case []any:
		return "a list"
	}
	return fmt.Sprintf("%.200q", fmt.Sprint(value))
}

// oneOf gives the value if it is valid, and the first valid one if it is empty.
func (d *decoder) oneOf(key, value string, valid ...string) string {
	if value != "" && !slices.Contains(valid, value) {
		d.fail(key, "unknown value %q%s", value, spelling.Hint(value, valid))
	}
	return cmp.Or(value, valid[0])
}

// line reads the file again on the first call: most configs need no line.
func (d *decoder) line(key string) int {
	if d.lines == nil {
		d.lines = readLines(d.cfg.Path)
	}
	return d.lines.of(key)
}

func (d *decoder) problem(key, format string, args ...any) error {
	message := strings.TrimPrefix(fmt.Sprintf("%.200s: %s", key, fmt.Sprintf(format, args...)), ": ")
	return finding.Problemf(d.cfg.Path, d.line(key), "%s", message)
}

func (d *decoder) fail(key, format string, args ...any) {
	d.errs = append(d.errs, d.problem(key, format, args...))
}

func (d *decoder) warn(key, format string, args ...any) {
	d.cfg.Warnings = append(d.cfg.Warnings, d.problem(key, format, args...).Error())
}
