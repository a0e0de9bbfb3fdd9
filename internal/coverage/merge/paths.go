package merge

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/qualitygate/qualitygate/internal/source"
)

// Expand takes a pattern as it is if there is such a file, and else as a glob.
func Expand(workDir, pattern string) ([]string, error) {
	literal := source.Abs(workDir, pattern)
	if _, err := os.Stat(literal); err == nil && pattern != "" {
		return []string{literal}, nil
	}

	// The name of the working directory is no part of the glob.
	dir, glob := doublestar.SplitPattern(filepath.ToSlash(pattern))
	dir = source.Abs(workDir, dir)
	matches, err := doublestar.Glob(os.DirFS(dir), glob, doublestar.WithNoFollow(), doublestar.WithFailOnIOErrors())
	if err != nil {
		return nil, fmt.Errorf("--from %s: %w", pattern, err)
	}
	if len(matches) == 0 {
		return nil, fmt.Errorf("--from %s: no file matches", pattern)
	}

	for i, match := range matches {
		matches[i] = filepath.Join(dir, match)
	}
	slices.Sort(matches)
	return matches, nil
}

// Reads reports whether a merge of the patterns would read the file.
func Reads(workDir string, patterns []string, file string) bool {
	file = source.Resolved(source.Abs(workDir, file))
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		paths, _ := Expand(workDir, pattern) // the merge itself reports a bad pattern
		return slices.ContainsFunc(paths, func(path string) bool { return source.Within(source.Resolved(path), file) })
	})
}
