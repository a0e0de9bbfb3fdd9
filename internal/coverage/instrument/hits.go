package instrument

import (
	"bytes"
	"fmt"
	"os"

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

// Hits reads the flags that the probes have set.
func (o *Overlay) Hits() (Hits, error) {
	hits := Hits{Files: map[*scope.File][]item.State{}}
	for _, u := range o.units {
		flags, err := os.ReadFile(u.runtime.Path)
		if err != nil || len(flags) != u.runtime.Size {
			return Hits{}, fmt.Errorf("the hits in %s were lost during the run", o.slot.dir)
		}
		o.decode(u, flags, &hits)
	}
	return hits, nil
}

// decode adds a unit's flags to the hits. A file that our tags rule out has hits
// if a test has built it with tags of its own.
func (o *Overlay) decode(u *unit, flags []byte, hits *Hits) {
	hits.Loaded = hits.Loaded || flags[0] != 0
	flags = flags[1:]
	for _, f := range u.files {
		items := o.build.Files[f.File].Items
		if bytes.IndexByte(flags[:len(items)], 1) >= 0 {
			hits.Files[f] = probe.Read(items, flags)
		}
		flags = flags[len(items):]
	}
}
