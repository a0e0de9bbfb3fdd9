package engine

import (
	"fmt"
	"os"
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/merge"
	"github.com/qualitygate/qualitygate/internal/coverage/render"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/watch"
)

// dataFiles lists the regular files that the run is to replace with coverage data.
// One that the run also reads is the user's input, and is not listed.
func (t Coverage) dataFiles(dir string) []string {
	paths := []string{t.Out}
	for _, output := range t.Outputs {
		if slices.Contains(render.DataFormats, output.Format) {
			paths = append(paths, output.File)
		}
	}

	var files []string
	for _, path := range paths {
		path = source.Abs(dir, path)
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() && !watch.IsOurOutput(info) && !merge.Reads(dir, t.Data.From, path) {
			files = append(files, path)
		}
	}
	return files
}

// emptyFiles takes the data of an earlier run out of the files before this one
// begins, so that no later merge accepts it, even if this process is killed.
// Unlike removal, that keeps a file's mode for the new data.
func emptyFiles(files []string) error {
	for _, path := range files {
		if err := os.Truncate(path, 0); err != nil {
			return fmt.Errorf("cannot discard the data of an earlier run: %w", err)
		}
	}
	return nil
}

// withholdData follows a run that could not check everything. It removes the files
// that are still empty, and keeps the report from filling them with partial data.
func (j *job) withholdData(files []string) {
	for _, path := range files {
		if info, err := os.Lstat(path); err == nil && info.Size() == 0 {
			_ = os.Remove(path) // a merge refuses an empty file too
		}
	}
	for _, format := range render.DataFormats {
		delete(j.report.Formats, format)
	}
}
