package driver

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A listing is the output of go list, kept because that command takes longer
// than all the rest of a warm run. It names directories, so unlike the results
// it serves one checkout only.
type listing struct {
	Packages []*listed
	// Inputs is the hash of what the go command read to make it.
	Inputs cache.Key
}

func (r *run) cachedList(ctx context.Context) ([]*listed, error) {
	// With an overlay or another go.mod, the go command reads files that we do not know of.
	flags := strings.Join(append(slices.Clone(r.BuildFlags), r.env["GOFLAGS"]), " ")
	if r.Cache == nil || strings.Contains(flags, "overlay") || strings.Contains(flags, "modfile") {
		return r.list(ctx)
	}

	key := r.listingKey(flags)
	var old listing
	if data, _ := r.Cache.Get(key); gob.NewDecoder(bytes.NewReader(data)).Decode(&old) == nil {
		if in := r.inputs(old.Packages); in.hash.Sum() == old.Inputs {
			return old.Packages, nil
		}
	}

	packages, err := r.list(ctx)
	if err != nil {
		return nil, err
	}
	// What fixes an error, such as a new directory or a download, is not among the inputs.
	if slices.ContainsFunc(packages, func(p *listed) bool { return p.Error != nil && !p.unbuilt() }) {
		return packages, nil
	}

	// The go command may not have seen what we have of a file that changed since
	// the run began. The clock that stamps files can lag by a tick.
	const tick = 20 * time.Millisecond
	if in := r.inputs(packages); in.newest.Add(tick).Before(r.project.Set.Snapshot.Began) {
		var data bytes.Buffer
		_ = gob.NewEncoder(&data).Encode(listing{packages, in.hash.Sum()}) // half of one would be a miss
		r.Cache.Put(key, data.Bytes())
	}
	return packages, nil
}

func (r *run) listingKey(flags string) cache.Key {
	h := cache.NewHash("listing", r.project.Dir, r.project.Work, flags, fmt.Sprint(r.Tests, r.env)).Key(r.salt)
	h.Strings(r.patterns()...)
	// A new directory can make an import ambiguous, and a new go.mod take a package away.
	for _, p := range r.project.Packages() {
		h.Strings(p.Dir, p.ImportPath)
	}
	return h.Sum()
}

func distinct(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
}
