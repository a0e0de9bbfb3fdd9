package vettool

import (
	"os"
	"path/filepath"
	"regexp"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// throughDirectives matches a file up to the last line that vet's buildtag and
// directive analyzers could complain of, and on to its package clause. They read
// no further.
var throughDirectives = regexp.MustCompile(`(?s)^.*(\+build|go:build|go:debug)[^\n]*(.*?\npackage[^\n]*)?`)

// hashUnbuilt adds a package's files that may be for other platforms or tags.
// Analyzers can read those, but go vet leaves them out of its key. A changed hash
// has every dependency analysed again, so unless whole is set it takes in only
// what vet's own analyzers read.
func hashUnbuilt(h *cache.Hash, pkg *source.Package, whole bool) error {
	entries, err := os.ReadDir(pkg.Dir)
	if err != nil {
		return err
	}

	for _, e := range entries {
		path := filepath.Join(pkg.Dir, e.Name())
		if f := pkg.File(path); (f == nil || f.Constraint() == nil) && !source.IsOtherSource(path) {
			continue
		}
		// What cannot be read fails the unit that needs it, and no failure is cached.
		content, _ := pkg.Module.Project.Set.Snapshot.Read(path)
		text := content.Text
		if !whole {
			text = throughDirectives.Find(text)
		}
		if len(text) > 0 {
			h.Strings(path).Bytes(text)
		}
	}
	return nil
}
