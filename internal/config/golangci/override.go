package golangci

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// Override gives a copy of a linter's settings with other values for some keys. The
// values are as the YAML library gave them.
func Override(linter string, settings, values any) (any, error) {
	if settings == nil {
		if !rule.HasLinters() && slices.Contains(Names(), linter) {
			return nil, nil
		}
		return nil, fmt.Errorf("no linter named %q takes settings%s", linter, spelling.Hint(linter, slices.DeleteFunc(Names(), func(name string) bool { return name == linter })))
	}
	tree, err := normalize(values, 0)
	if err != nil {
		return nil, err
	}

	// The decoder replaces lists and maps, so a shallow copy shares nothing that changes.
	changed := reflect.New(reflect.TypeOf(settings).Elem())
	changed.Elem().Set(reflect.ValueOf(settings).Elem())
	d := &decoder{cfg: new(Config), lines: keyLines{}}
	for _, key := range d.decode(linter, tree, changed.Interface()) {
		d.fail(key, "unknown key")
	}
	return changed.Interface(), errors.Join(d.errs...)
}
