package heap_test

import (
	"math"
	"runtime/metrics"
	"testing"

	"github.com/qualitygate/qualitygate/internal/sys/heap"
)

func TestTheCollectorIsTunedUnlessTheUserHasSetIt(t *testing.T) {
	settings := func() (percent, limit uint64) {
		samples := []metrics.Sample{{Name: "/gc/gogc:percent"}, {Name: "/gc/gomemlimit:bytes"}}
		metrics.Read(samples)
		return samples[0].Value.Uint64(), samples[1].Value.Uint64()
	}
	percent, limit := settings()
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "1GiB")
	heap.Allow(math.MaxInt32)
	heap.Confine(1 << 28)
	t.Setenv("GOGC", "50")
	t.Setenv("GOMEMLIMIT", "")
	heap.Allow(math.MaxInt32)
	heap.Expect(1 << 33)
	if p, l := settings(); p != percent || l != limit {
		t.Errorf("the user's settings became %d%% and %d bytes", p, l)
	}

	t.Setenv("GOGC", "")
	heap.Allow(math.MaxInt32)
	heap.Confine(1 << 28)
	if p, l := settings(); p < 1000 || l != 1<<28 {
		t.Errorf("left to us, the settings are %d%% and %d bytes", p, l)
	}

	allowed, _ := settings()
	heap.Expect(1 << 33)
	heap.Expect(1)
	if p, _ := settings(); p < 3*allowed {
		t.Errorf("four times the headroom takes %d%% to %d%%", allowed, p)
	}
}
