package instrument

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

// A Slot is the directory of one run's overlay and flags. Its path is compiled
// into the probes, so a child process needs no environment to find it. The path
// is the same from run to run, which keeps the build cache warm, and a lock keeps
// two runs at once apart.
type Slot struct {
	Dir  string
	lock *flock.Flock
}

func takeSlot(root string) (*Slot, error) {
	cache, err := cachedir.Make("coverage")
	if err != nil {
		return nil, err
	}

	for n := 0; ; n++ {
		// The go command skips a name with "_", should the cache be inside a module.
		dir := filepath.Join(cache, fmt.Sprintf("_%.8x-%d", sha256.Sum256([]byte(root)), n))
		s := &Slot{dir, flock.New(dir + ".lock")}
		taken, err := s.lock.TryLock()
		if err != nil {
			return nil, fmt.Errorf("cannot lock the cache: %w", err)
		}

		// Removal cuts off the processes that an earlier run left behind.
		//qualitygate:ignore branches only Windows refuses it, while they live
		if taken && os.RemoveAll(dir) == nil {
			return s, nil
		}
		s.lock.Close()
	}
}

func (s *Slot) release() {
	os.RemoveAll(s.Dir)
	s.lock.Close()
}

// variable has a name of its own in each slot, as the tests may run us in turn.
func (s *Slot) variable() string {
	return fmt.Sprintf("QUALITYGATE_HITS_%.4X", sha256.Sum256([]byte(s.Dir)))
}

// Direct gives the variable that has a process keep its flags in dir. A child that
// does not inherit it falls back on the slot's own.
func (s *Slot) Direct(dir string) string { return s.variable() + "=" + dir }
