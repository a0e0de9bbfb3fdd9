package runner

import (
	"context"
	"maps"
	"os"
	"slices"

	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/lanes/worktree"
	"github.com/qualitygate/qualitygate/internal/sys/watch"
)

// guarded does the work of a step. In a read-only lane, it fails the step for each file that has changed.
func (r *laneRun) guarded(ctx context.Context, s *record.Step, work func()) {
	if !r.lane.ReadOnly {
		work()
		return
	}

	// Only an interruption fails a snapshot, and the step is then stopped.
	before, _ := r.plan.Snapshot(ctx)
	work()
	after, _ := r.plan.Snapshot(ctx)

	all := worktree.Snapshot{}
	maps.Copy(all, before)
	maps.Copy(all, after)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch {
		case before[name] == after[name] || isOurOutput(r.plan.Path(name)):
		case before[name] == "":
			s.Fail("the lane is read-only, and it made " + name)
		case after[name] == "":
			s.Fail("the lane is read-only, and it removed " + name)
		default:
			s.Fail("the lane is read-only, and it changed " + name)
		}
	}
}

func isOurOutput(path string) bool {
	file, _ := os.Stat(path) // nil is the same as no file
	return watch.IsOurOutput(file)
}
