package record

import (
	"cmp"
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
}

// Holder describes a run of this process, for those whom it locks out.
func (r *Run) Holder() Holder {
	host, _ := os.Hostname()
	who := strings.TrimPrefix(cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"))+"@"+host, "@")
	return Holder{Version, r.ID, who, r.PID, r.Request.Dir, r.Started}
}

// Lock takes the lock at path for what is named, or says at once who has it. The
// system releases it when this process ends, so no lock can go stale.
func Lock(path, what string, me Holder) (unlock func(), err error) {
	// Taking the lock and signing it are one act to others.
	leave, err := await(path + ".turn")
	if err != nil {
		return nil, err
	}
	defer leave()
	lock := flock.New(path + ".lock")
	if got, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", what, err)
	} else if !got {
		var h Holder
		_ = load(path+".json", &h) // the refusal stands without a name
		return nil, fmt.Errorf("%s is held by run %s since %s (%s, process %d, in %s)",
			what, h.Run, h.Started.Local().Format("2006-01-02 15:04:05 MST"), h.Who, h.PID, h.Dir)
	}
	signature, _ := json.Marshal(me)
	_ = os.WriteFile(path+".json", signature, 0o600) // and so does the lock
	return func() { _ = lock.Unlock() }, nil
}

// await takes a lock that is only ever held for a moment.
func await(path string) (unlock func(), err error) {
	lock := flock.New(path)
	if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		err = lock.Lock()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot take a lock: %w", err)
	}
	return func() { _ = lock.Unlock() }, nil
}
