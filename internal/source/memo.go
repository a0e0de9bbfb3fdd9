package source

import (
	"go/ast"
	"sync"
)

// Memo returns a function that calls derive once for each file. The result is
// kept with the file, and is shared by all callers.
func Memo[T any](derive func(*File) T) func(*File) T {
	key := new(byte)
	return func(f *File) T { return once(&f.memos, key, func() T { return derive(f) }) }
}

// SyntaxMemo is Memo for what follows from the syntax alone, and so lasts as long as a
// Memory has the file.
func SyntaxMemo[T any](derive func(*ast.File) T) func(*File) T {
	key := new(byte)
	return func(f *File) T {
		syntax := f.Syntax()
		return once(&f.derived, key, func() T { return derive(syntax) })
	}
}

func once[T any](results *sync.Map, key any, derive func() T) T {
	result, ok := results.Load(key)
	if !ok {
		result, _ = results.LoadOrStore(key, sync.OnceValue(derive))
	}
	return result.(func() T)()
}
