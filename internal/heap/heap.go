// Package heap trades some memory for time in the garbage collector.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Allow lets the heap grow by headroom bytes between collections, or double if
// that is more. Parsing and type-checking allocate fast over a small live heap,
// where the default spends a third of the time collecting. A user's own GOGC or
// GOMEMLIMIT is left to decide.
func Allow(headroom int) {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		retune(headroom)
	}
}

// retune runs again after each collection, when its sentinel is freed.
func retune(headroom int) {
	const runtimeMinimum = 4 << 20 // the runtime scales this too by the percentage
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(100, headroom/(max(int(live[0].Value.Uint64()), runtimeMinimum)/100)))
	runtime.AddCleanup(new(*int), retune, headroom)
}
