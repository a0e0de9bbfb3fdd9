package instrument

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"

	"github.com/qualitygate/qualitygate/internal/coverage/probe"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A Rewriter puts other code than probes into the source.
type Rewriter struct {
	// Wants picks the files to change.
	Wants func(*scope.File) bool
	// Edit is called for each unit: some files of a package, and the file for their runtime.
	// It must give the runtime its size.
	Edit func(rt *probe.Runtime, host *source.File, files []*scope.File) map[*source.File][]probe.Edit
}

// Mirror has the overlay also hold for copies of the directory top.
func (o *Overlay) Mirror(top string, copies []string) error {
	for path, to := range maps.Clone(o.replace) {
		if !source.Within(top, path) {
			continue
		}
		for _, dir := range copies {
			o.replace[filepath.Join(dir, source.Rel(top, path))] = to
		}
	}

	text, _ := json.Marshal(overlayFile{o.replace}) // text always encodes
	return os.WriteFile(o.path(), text, 0o666)
}
