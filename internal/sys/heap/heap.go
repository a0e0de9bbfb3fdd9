// Package heap trades some memory for time in the garbage collector.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// headroom is in bytes, and 0 while the collector is not ours to tune.
var headroom atomic.Int64

// Allow lets the heap grow by so many bytes between collections, or double if
// that is more. Parsing and type-checking allocate fast over a small live heap,
// where the default spends a third of the time collecting. A user's own GOGC or
// GOMEMLIMIT is left to decide.
func Allow(bytes int64) {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		headroom.Store(bytes)
		keepTuned(struct{}{})
	}
}

// Expect widens what Allow has allowed, for work that will allocate about so
// many bytes and keep nearly all. Collecting would only walk them again and again.
func Expect(bytes int64) {
	if allowed := headroom.Load(); allowed > 0 && bytes > allowed {
		headroom.Store(bytes)
		tune()
	}
}

// keepTuned runs again after each collection, when its sentinel is freed.
func keepTuned(struct{}) {
	tune()
	runtime.AddCleanup(new(*int), keepTuned, struct{}{})
}

func tune() {
	const runtimeMinimum = 4 << 20 // the runtime scales this too by the percentage
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(100, headroom.Load()/(max(int64(live[0].Value.Uint64()), runtimeMinimum)/100))))
}
