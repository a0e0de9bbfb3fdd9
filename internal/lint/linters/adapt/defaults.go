package adapt

import (
	"flag"
	"reflect"

	"golang.org/x/tools/go/analysis"
)

// SaveFlags gives a function that puts an analyzer's flags back to their present
// values. Flag.Set cannot do that for a flag that adds to a list or a set.
func SaveFlags(a *analysis.Analyzer) (restore func()) {
	var steps []func()
	a.Flags.VisitAll(func(f *flag.Flag) {
		value := reflect.Indirect(reflect.ValueOf(f.Value))
		if value.CanSet() {
			saved := reflect.ValueOf(value.Interface())
			steps = append(steps, func() { value.Set(saved) })
			return
		}

		// The flag is itself a map, as printf's funcs is.
		saved := reflect.MakeMap(value.Type())
		copyMap(saved, value)
		steps = append(steps, func() { copyMap(value, saved) })
	})

	return func() {
		for _, step := range steps {
			step()
		}
	}
}

func copyMap(to, from reflect.Value) {
	to.Clear()
	for key, value := range from.Seq2() {
		to.SetMapIndex(key, value)
	}
}
