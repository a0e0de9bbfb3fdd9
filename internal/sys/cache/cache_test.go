package cache_test

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

const day = 24 * time.Hour

// A store is a cache whose entries go by names.
type store struct {
	*testing.T
	cache *cache.Cache
	dir   string
}

func newStore(t *testing.T) store {
	t.Helper()
	root := t.TempDir()
	t.Setenv(cachedir.Variable, root)
	c, err := cache.Open()
	testenv.Must(t, err)
	return store{t, c, filepath.Join(root, "results")}
}

func key(name string) cache.Key { return cache.NewHash(name).Sum() }

func (s store) path(name string) string {
	k := key(name)
	file := hex.EncodeToString(k[:])
	return filepath.Join(s.dir, file[:1], file)
}

func (s store) put(name string, age time.Duration) {
	s.cache.Put(key(name), []byte(name))
	s.age(s.path(name), age)
}

func (s store) age(path string, age time.Duration) {
	testenv.Must(s, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
}

func (s store) holds(want map[string]bool) {
	s.Helper()
	for name, kept := range want {
		if _, err := os.Lstat(s.path(name)); (err == nil) != kept {
			s.Errorf("%s: want kept: %v; %v", name, kept, err)
		}
	}
}

func TestTrimDropsWhatWentUnusedForTwoWeeks(t *testing.T) {
	s := newStore(t)
	s.put("stale", 15*day)
	s.put("recent", 13*day)
	s.put("read", 15*day)
	s.put("touched", 15*day)
	if data, _ := s.cache.Get(key("read")); string(data) != "read" {
		t.Errorf("got %q", data)
	}
	s.cache.Touch(key("touched"))
	s.cache.Touch(key("absent"))
	_ = os.Symlink("gone", s.path("read")+".link") // as if another run removed it; Windows may refuse
	s.cache.Trim()
	s.holds(map[string]bool{"stale": false, "recent": true, "read": true, "touched": true, "absent": false})

	s.put("stale", 15*day)
	s.cache.Trim()
	s.holds(map[string]bool{"stale": true}) // it has just been trimmed
	s.age(filepath.Join(s.dir, "trimmed"), day)
	s.cache.Trim()
	s.holds(map[string]bool{"stale": false})
}

func TestTrimLeavesFilesThatAreNoEntries(t *testing.T) {
	s := newStore(t)
	s.put("stale", 15*day)
	foreign := filepath.Join(filepath.Dir(s.path("stale")), "data.csv")
	testenv.Must(t, os.WriteFile(foreign, nil, 0o666))
	s.age(foreign, 15*day)
	s.cache.Trim()
	s.holds(map[string]bool{"stale": false})
	_, err := os.Stat(foreign)
	testenv.Must(t, err)
}

func TestTrimDropsTheLeastRecentlyUsedPastTwoGiB(t *testing.T) {
	s := newStore(t)
	for i, name := range []string{"new", "middle", "old"} {
		s.put(name, 0)
		testenv.Must(t, os.Truncate(s.path(name), 1<<30))
		s.age(s.path(name), time.Duration(i)*day)
	}
	s.cache.Trim()
	s.holds(map[string]bool{"new": true, "middle": true, "old": false})
}

func TestWhatCannotBeStoredIsAMissAndLeavesNothing(t *testing.T) {
	s := newStore(t)
	testenv.Must(t, os.MkdirAll(filepath.Join(s.path("blocked"), "inside"), 0o777))
	s.cache.Put(key("blocked"), []byte("data"))
	if _, ok := s.cache.Get(key("blocked")); ok {
		t.Error("it was a hit")
	}
	if left, _ := filepath.Glob(s.path("blocked") + ".*"); left != nil {
		t.Errorf("it left %v", left)
	}
}

func TestAnEntryUnderAnotherKeyIsAMiss(t *testing.T) {
	s := newStore(t)
	s.put("one", 0)
	s.put("two", 0)
	testenv.Must(t, os.Rename(s.path("one"), s.path("two")))
	if data, ok := s.cache.Get(key("two")); ok {
		t.Errorf("got %q", data)
	}
}

func TestKeysTellPartsApart(t *testing.T) {
	seen := map[cache.Key]bool{}
	for _, h := range []*cache.Hash{cache.NewHash("a", "b"), cache.NewHash("ab", ""), cache.NewHash("ab"), cache.NewHash("a").Strings("b")} {
		seen[h.Sum()] = true
	}
	if len(seen) != 4 {
		t.Errorf("four lists gave %d keys", len(seen))
	}
}
