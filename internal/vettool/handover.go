package vettool

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

// A handover is what -V=full leaves in the cache for the units.
type handover struct {
	// Shares has the key of each package's share, by directory, so that a unit
	// reads only its own.
	Shares map[string]cache.Key
	// ProducerDirs has packages whose linters need facts. The unit of a dependency
	// has no other way to find the project's config.
	ProducerDirs []string
}

// handoverKey names the handover of the go command that started this process. A
// later command with the same process ID writes its own before its units begin.
func handoverKey() cache.Key {
	host, _ := os.Hostname() // "" will do, unless machines share the cache
	return cache.NewHash("vet", host, strconv.Itoa(os.Getppid())).Sum()
}

// openCache gives nil, which holds nothing, if there is no place for a cache.
// Each unit then scans the project itself.
func openCache() *cache.Cache {
	store, _ := cache.Open()
	return store
}

func writeHandover(s *scan, producerDirs []string) error {
	store := openCache()
	defer store.Trim()

	h := handover{Shares: map[string]cache.Key{}, ProducerDirs: producerDirs}
	for dir, own := range s.shares {
		data, err := json.Marshal(own)
		if err != nil {
			return err
		}
		h.Shares[dir] = cache.NewHash("share").Bytes(data).Sum()
		if _, ok := store.Get(h.Shares[dir]); !ok {
			store.Put(h.Shares[dir], data)
		}
	}
	data, err := json.Marshal(h)
	if err != nil {
		return err
	}
	store.Put(handoverKey(), data)

	if !slices.Equal(readHandover().ProducerDirs, producerDirs) {
		return fmt.Errorf("under go vet, a linter that uses facts needs the cache: set %s to a directory that can be written", cachedir.Variable)
	}
	return nil
}

// readHandover gives an empty one if there is none.
func readHandover() (h handover) {
	load(handoverKey(), &h)
	return h
}

func load(key cache.Key, into any) bool {
	data, _ := openCache().Get(key) // a miss is no JSON
	return json.Unmarshal(data, into) == nil
}

// shareOf gives what was left for the package, or nil if that is missing or was
// made from other files.
func (h handover) shareOf(pkg *source.Package) *share {
	var own share
	if !load(h.Shares[pkg.Dir], &own) || own.Content != contentOf(pkg) {
		return nil
	}
	return &own
}

// producers builds those of the project's linters.
func (h handover) producers() ([]*driver.Producer, error) {
	var all []*driver.Producer
	for _, dir := range h.ProducerDirs {
		set, err := source.OpenDir(dir)
		if err != nil {
			return nil, err
		}
		setup, err := engine.Setup(set)
		if err != nil {
			return nil, err
		}
		all = append(all, setup.Producers...)
	}
	return all, nil
}
