package source

import "sync"

// Memo returns a function that calls derive once for each file. The result is
// kept with the file, and is shared by all callers.
func Memo[T any](derive func(*File) T) func(*File) T {
	key := new(byte)
	return func(f *File) T {
		once, ok := f.derived.Load(key)
		if !ok {
			once, _ = f.derived.LoadOrStore(key, sync.OnceValue(func() T { return derive(f) }))
		}
		return once.(func() T)()
	}
}
