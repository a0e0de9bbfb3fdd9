package driver

import (
	"fmt"

	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// Setting gives a variable of the go command that bears on a build, such as GOOS.
func (d *Declarations) Setting(name string) string { return d.run.env[name] }

// RuledOut gives the names of a package's Go files that build constraints rule
// out, and says whether that leaves no file, not even a test.
func (d *Declarations) RuledOut(path string) (names []string, all bool) {
	if n := d.run.graph.byID[path]; n != nil {
		return n.IgnoredGoFiles, n.unbuilt()
	}
	return nil, false
}

// Key hashes all that Check knows beside the files, when they are of the package
// at path and have these imports. It decodes nothing.
func (d *Declarations) Key(path string, imports []string) cache.Key {
	h := hashSizes(cache.NewHash(path).Key(d.run.salt), d.run.sizes)
	for _, spelled := range imports {
		if n := d.run.graph.byID[d.resolve(path, spelled)]; n != nil {
			h.Strings(spelled, fmt.Sprint(n.seesC)).Key(n.types)
		}
	}
	return h.Sum()
}
