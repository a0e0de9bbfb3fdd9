package record

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A Holder is who has a lock.
type Holder struct {
	Version int       `json:"version"`
	Run     string    `json:"run"`
	Who     string    `json:"who"`
	PID     int       `json:"pid"`
	Dir     string    `json:"dir"`
	Started time.Time `json:"started"`
}

// Holder describes a run of this process, for those whom it locks out.
func (r *Run) Holder() Holder {
	host, _ := os.Hostname() // the process id still says who
	who := strings.TrimPrefix(cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"))+"@"+host, "@")
	return Holder{Version, r.ID, who, r.PID, r.Request.Dir, r.Started}
}

// Lock takes the lock at path for what is named, or says at once who has it. The
// system releases it when this process ends, so no lock can go stale.
func Lock(path, what string, me Holder) (unlock func(), err error) {
	// Under this, others never see the lock with its last holder's name.
	leave, err := await(context.Background(), path+".turn")
	if err != nil {
		return nil, err
	}
	defer leave()

	lock := flock.New(path + ".lock")
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", what, err)
	}
	if !locked {
		var h Holder
		_ = load(path+".json", &h) // the refusal stands without a name
		return nil, fmt.Errorf("%s is held by run %s since %s (%s, process %d, in %s)",
			what, h.Run, h.Started.Local().Format("2006-01-02 15:04:05 MST"), h.Who, h.PID, h.Dir)
	}

	_ = save(path+".json", me) // the lock stands without a name too
	return func() { _ = lock.Unlock() }, nil
}

// await takes a lock that is only ever held for a moment.
func await(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, fmt.Errorf("cannot take a lock: %w", err)
	}

	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot take a lock: %w", err)
	}
	return func() { _ = lock.Unlock() }, nil
}
