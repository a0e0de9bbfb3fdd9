package driver

import (
	"go/build"
	"go/types"
	"slices"
	"sync"

	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// defaultPlatform guards the GOOS and GOARCH of build.Default.
var defaultPlatform sync.Mutex

// showPlatform has build.Default name the platform of the run, if there is assembly
// to check. Vet's framepointer and asmdecl look for it there: the go command
// would have started them with it in their environment.
func (r *run) showPlatform() (restore func()) {
	if !slices.ContainsFunc(r.graph.nodes, func(n *node) bool { return n.root != nil && len(n.SFiles) > 0 }) {
		return func() {}
	}

	defaultPlatform.Lock()
	goos, goarch := build.Default.GOOS, build.Default.GOARCH
	if goos == r.env["GOOS"] && goarch == r.env["GOARCH"] {
		return defaultPlatform.Unlock
	}
	build.Default.GOOS, build.Default.GOARCH = r.env["GOOS"], r.env["GOARCH"]
	return func() {
		build.Default.GOOS, build.Default.GOARCH = goos, goarch
		defaultPlatform.Unlock()
	}
}

// hashSizes adds the two numbers from which the size of every type follows.
func hashSizes(h *cache.Hash, sizes types.Sizes) *cache.Hash {
	return h.Bytes([]byte{byte(sizes.Sizeof(types.Typ[types.Int])), byte(sizes.Alignof(types.Typ[types.Int64]))})
}
