// Package parallel spreads CPU-bound work over all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map applies f to every item and returns the results in the items' order. A
// panic in f is raised again in the caller, who can then say what panicked.
func Map[In, Out any](items []In, f func(In) Out) []Out {
	var (
		out      = make([]Out, len(items))
		next     atomic.Int64
		panicked atomic.Pointer[any]
		workers  sync.WaitGroup
	)
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panicked.Store(&cause)
				}
			}()
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				out[i] = f(items[i])
			}
		})
	}
	workers.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
	return out
}

// Each is Map for work that has no result.
func Each[In any](items []In, f func(In)) {
	Map(items, func(item In) struct{} {
		f(item)
		return struct{}{}
	})
}
