package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Confine overrules Allow for work that is meant to run in little memory: the
// collector keeps the process within limit bytes, or half as much again as is
// live if that is more. A user's own GOMEMLIMIT is left to decide.
func Confine(limit int64) {
	if os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(limit, int64(live[0].Value.Uint64())*3/2))
	runtime.AddCleanup(new(*int), Confine, limit)
}
