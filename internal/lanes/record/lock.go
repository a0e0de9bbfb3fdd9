package record

import (
	"cmp"
	"context"
	"encoding/json"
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
	// Lane is the one that needs the lock, if any does.
	Lane string `json:"lane,omitempty"`
}

// Holder describes a run of this process, for those whom it locks out.
func (r *Run) Holder() Holder {
	host, _ := os.Hostname() // the process id still says who
	who := strings.TrimPrefix(cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"))+"@"+host, "@")
	return Holder{Version: Version, Run: r.ID, Who: who, PID: r.PID, Dir: r.Request.Dir, Started: r.Started}
}

// A Lock is some files whose names begin with Path. What names it in a refusal.
type Lock struct {
	Path, What string
	// shared is set if other users take it too.
	shared bool
}

// NamedLock is the same for all projects, caches and users of the machine.
func NamedLock(name string) Lock {
	dir := cmp.Or(os.Getenv("QUALITYGATE_LOCKS"), filepath.Join(cmp.Or(os.Getenv("ProgramData"), "/tmp"), "qualitygate-locks"))
	return Lock{filepath.Join(dir, Slug(name)), "the lock " + name, true}
}

// Take takes the lock, or says at once who has it. The system releases it when this
// process ends, so no lock can go stale.
func (l Lock) Take(me Holder) (unlock func(), err error) {
	var options []flock.Option
	if dir := filepath.Dir(l.Path); l.shared {
		options = append(options, flock.SetPermissions(0o644))
		if os.Mkdir(dir, 0o700) == nil {
			_ = os.Chmod(dir, 0o777) // or else other users are told that they cannot lock
		}
	}

	// Under this, others never see the lock with its last holder's name.
	leave, err := await(context.Background(), l.Path+".turn", options...)
	if err != nil {
		return nil, err
	}
	defer leave()

	lock := flock.New(l.Path+".lock", options...)
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", l.What, err)
	}
	if !locked {
		return nil, l.refusal()
	}

	l.sign(me)
	return func() { _ = lock.Unlock() }, nil
}

// sign follows no link that another user may have left. The lock stands without a name too.
func (l Lock) sign(me Holder) {
	_ = os.Remove(l.Path + ".json")
	if f, err := os.OpenFile(l.Path+".json", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644); err == nil {
		_ = json.NewEncoder(f).Encode(me)
		f.Close()
	}
}

func (l Lock) refusal() error {
	var h Holder
	_ = load(l.Path+".json", &h) // the refusal stands without a name
	holder := "run " + h.Run
	if l.shared {
		holder = "lane " + h.Lane + " of " + holder
	}
	return fmt.Errorf("%s is held by %s since %s (%s, process %d, in %s)",
		l.What, holder, h.Started.Local().Format("2006-01-02 15:04:05 MST"), h.Who, h.PID, h.Dir)
}

// await takes a lock that is only ever held for a moment.
func await(ctx context.Context, path string, options ...flock.Option) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, fmt.Errorf("cannot take a lock: %w", err)
	}

	lock := flock.New(path, options...)
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot take a lock: %w", err)
	}
	return func() { _ = lock.Unlock() }, nil
}
