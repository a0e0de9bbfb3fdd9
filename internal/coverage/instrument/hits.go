package instrument

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/coverage/probe"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
)

// Hits are what some processes have run.
type Hits struct {
	// Loaded is set if any of them had a measured package in it.
	Loaded bool
	// Files has the states of the items, for each file of which something has run.
	Files map[*scope.File][]item.State
}

// Add joins more to the hits.
func (h *Hits) Add(more Hits) {
	h.Loaded = h.Loaded || more.Loaded
	if h.Files == nil {
		h.Files = map[*scope.File][]item.State{}
	}
	for f, states := range more.Files {
		if h.Files[f] == nil {
			h.Files[f] = make([]item.State, len(states))
		}
		item.Join(h.Files[f], states)
	}
}

// TakeHits reads and clears the flags of the processes that had no directory of their own.
func (o *Overlay) TakeHits() (Hits, error) {
	hits := Hits{Files: map[*scope.File][]item.State{}}
	for _, u := range o.units {
		flags, err := os.ReadFile(u.runtime.Path)
		if err != nil || len(flags) != u.runtime.Size {
			return Hits{}, fmt.Errorf("the hits in %s were lost during the run", o.Slot.Dir)
		}
		if flags[0] == 0 {
			continue
		}

		o.decode(u, flags, &hits)
		if err := Clear(u.runtime.Path, len(flags)); err != nil {
			return Hits{}, err
		}
	}
	return hits, nil
}

// Clear zeroes a file of flags. It does not shorten the file, which a process that
// is still alive would not survive.
func Clear(path string, size int) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = f.Write(make([]byte, size))
	return err
}

// HitsIn reads the flags of the processes that were sent to dir by [Slot.Direct].
func (o *Overlay) HitsIn(dir string) Hits {
	hits := Hits{Files: map[*scope.File][]item.State{}}
	for _, u := range o.units {
		// There is no file for a package that was not loaded.
		if flags, _ := os.ReadFile(filepath.Join(dir, u.runtime.Name)); len(flags) == u.runtime.Size {
			o.decode(u, flags, &hits)
		}
	}
	return hits
}

// decode adds a unit's flags to the hits. A file that our tags rule out has hits
// if a test has built it with tags of its own.
func (o *Overlay) decode(u *unit, flags []byte, hits *Hits) {
	hits.Loaded = true
	flags = flags[1:]
	for _, f := range u.files {
		items := o.build.Files[f.File].Items
		if bytes.IndexByte(flags[:len(items)], 1) >= 0 {
			hits.Files[f] = probe.Read(items, flags)
		}
		flags = flags[len(items):]
	}
}
