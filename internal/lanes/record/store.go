package record

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/zeebo/xxh3"

	"github.com/qualitygate/qualitygate/internal/sys/atomicfile"
	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

// kept is the number of runs of a project that are remembered.
const kept = 20

// A Store holds the runs of one checkout of a project.
type Store struct{ dir string }

var awkward = regexp.MustCompile(`[^A-Za-z0-9]+`)

// Slug makes a file name that tells names apart, and that people can recognize.
func Slug(name string) string {
	base := awkward.ReplaceAllString(filepath.Base(name), "_")
	return fmt.Sprintf("%.32s-%012x", base, xxh3.HashString(name)>>16)
}

// Open gives the store of the project in root, a path without symbolic links.
func Open(root string) (*Store, error) {
	cache, err := cachedir.Root()
	if err != nil {
		return nil, err
	}
	return &Store{filepath.Join(cache, "lanes", Slug(root))}, nil
}

// LaneLock is that of an exclusive lane. All checkouts of a project share it.
func (s *Store) LaneLock(project, lane string) Lock {
	return Lock{Path: filepath.Join(filepath.Dir(s.dir), "locks", Slug(project), lane), What: "the exclusive lane " + lane}
}

// LockStart makes others wait who would start a run in the background.
func (s *Store) LockStart(ctx context.Context) (unlock func(), err error) {
	return await(ctx, filepath.Join(s.dir, "turn"))
}

// NewID makes the id of a run. It suits a file, a container or a database.
func NewID() string {
	now := time.Now().UTC()
	// Ids sort by time, also within a second.
	return fmt.Sprintf("%s-%03d%s", now.Format("20060102-150405"), now.Nanosecond()/1e6, strings.ToLower(rand.Text()[:5]))
}

func (s *Store) path(id, name string) string { return filepath.Join(s.dir, "runs", id, name) }

// LogPath gives the file with what a run's commands printed to a stream.
func (s *Store) LogPath(id string, stream Stream) string {
	return s.path(id, cmp.Or(string(stream), "log"))
}

// ResultsPath gives the directory for the files that a run leaves.
func (s *Store) ResultsPath(id string) string { return s.path(id, "results") }

// Claim makes this process the one that runs a run, until release is called.
func (s *Store) Claim(id string) (release func(), err error) {
	if err := os.MkdirAll(s.ResultsPath(id), 0o700); err != nil {
		return nil, fmt.Errorf("no place for the run (%w): set %s", err, cachedir.Variable)
	}

	// Those who look whether it is going hold the lock for a moment.
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	alive := flock.New(s.path(id, "alive"))
	if _, err := alive.TryLockContext(ctx, time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot claim run %s, which may be going: %w", id, err)
	}

	_ = os.Remove(s.path(id, "stop")) // left by the stop before a resumption
	return func() { _ = alive.Unlock() }, nil
}

// AskStop asks the process of a run to stop. A file does that on every system,
// and cannot reach a stranger as a signal to a reused process id would.
func (s *Store) AskStop(id string) error { return os.WriteFile(s.path(id, "stop"), nil, 0o600) }

// StopAsked reports whether AskStop was called for a run.
func (s *Store) StopAsked(id string) bool {
	_, err := os.Stat(s.path(id, "stop"))
	return err == nil
}

// Save stores the state of a run.
func (s *Store) Save(r *Run) error { return save(s.path(r.ID, "run.json"), r) }

// Load reads a run. It is Running for exactly as long as its process has it claimed.
func (s *Store) Load(id string) (*Run, error) {
	alive := flock.New(s.path(id, "alive"), flock.SetFlag(os.O_RDONLY))
	ended, err := alive.TryRLock()
	if err != nil {
		return nil, err
	}
	defer alive.Close()

	r := &Run{}
	if err := load(s.path(id, "run.json"), r); err != nil {
		return nil, err
	}

	if !ended {
		r.State, r.Seconds = Running, Since(r.Started)
	} else if r.State == Running {
		r.State = Killed
		r.Abandon()
	}
	return r, nil
}

func (s *Store) ids() []string {
	entries, _ := os.ReadDir(filepath.Join(s.dir, "runs")) // there is none before the first run
	var ids []string
	for _, e := range entries {
		if e.IsDir() {
			ids = append(ids, e.Name())
		}
	}
	return ids
}

// List gives the runs, the latest first, and an error for those that it cannot read.
func (s *Store) List() ([]*Run, error) {
	var runs []*Run
	var errs []error
	for _, id := range s.ids() {
		if r, err := s.Load(id); err == nil {
			runs = append(runs, r)
		} else if !errors.Is(err, fs.ErrNotExist) { // one that is just starting, or being forgotten
			errs = append(errs, err)
		}
	}

	slices.SortFunc(runs, func(a, b *Run) int { return cmp.Or(b.Started.Compare(a.Started), cmp.Compare(a.ID, b.ID)) })
	return runs, errors.Join(errs...)
}

// Find gives the run with an id, or the latest one for "".
func (s *Store) Find(id string) (*Run, error) {
	if slices.Contains(s.ids(), id) {
		return s.Load(id)
	}
	if id != "" {
		return nil, fmt.Errorf("this project has no run %q: see `qualitygate runs list`", id)
	}

	runs, err := s.List()
	if err != nil {
		return nil, err
	}
	if len(runs) == 0 {
		return nil, errors.New("this project has no runs: start one with `qualitygate run LANE`")
	}
	return runs[0], nil
}

// Trim forgets the oldest runs that have ended.
func (s *Store) Trim() {
	ids := s.ids() // which begin with their time
	for _, id := range ids[:max(0, len(ids)-kept)] {
		// What cannot be read may be a later version's. What has no record never started.
		if r, err := s.Load(id); errors.Is(err, fs.ErrNotExist) || err == nil && r.State != Running {
			_ = os.RemoveAll(s.path(id, ""))
		}
	}
}

type timing struct {
	Version int     `json:"version"`
	Seconds float64 `json:"seconds"`
}

// SetTime remembers how long a lane took.
func (s *Store) SetTime(lane string, seconds float64) error {
	return save(filepath.Join(s.dir, "times", lane+".json"), timing{Version, seconds})
}

// Time gives what SetTime was last told of a lane, or nil.
func (s *Store) Time(lane string) *float64 {
	var t timing
	if load(filepath.Join(s.dir, "times", lane+".json"), &t) != nil {
		return nil
	}
	return &t.Seconds
}

func save(path string, value any) error {
	data, _ := json.Marshal(value) // of our own types
	return atomicfile.Write(path, data)
}

func load(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}

	var head struct{ Version int }
	if json.Unmarshal(data, &head) == nil && head.Version > Version {
		return fmt.Errorf("%s has version %d, and this qualitygate reads version %d: upgrade it", path, head.Version, Version)
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s is damaged (%w): delete its directory", path, err)
	}
	return nil
}
