package trial

import "time"

// A tally counts the steps of one stage, for the status line.
type tally struct {
	done, total int
	began       time.Time
}

func newTally(total int) tally { return tally{total: total, began: time.Now()} }

// count notes that a step is done.
func (r *runner) count(stage string) {
	r.mu.Lock()
	defer r.mu.Unlock()

	t := &r.tally
	t.done++
	left := time.Since(t.began) / time.Duration(t.done) * time.Duration(t.total-t.done)
	r.Progress.Set("%s: %d of %d, about %s left", stage, t.done, t.total, left.Round(time.Second))
}
