// Package atomicfile replaces files so that an interruption leaves either the
// old content or the new.
package atomicfile

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Write replaces the file at path, making its directory if need be. An existing
// file keeps its mode, and a symbolic link stays a link.
func Write(path string, data []byte) error {
	if err := write(path, data); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func write(path string, data []byte) error {
	info, missing := os.Stat(path)
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		// /dev/stdout may lead to a log that the shell has opened for appending.
		if open, _ := stream.Stat(); os.SameFile(info, open) {
			_, err := stream.Write(data)
			return err
		}
	}
	if missing == nil && !info.Mode().IsRegular() {
		// Renaming over a pipe or a device would replace it.
		return os.WriteFile(path, data, 0o644)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil || missing == nil {
		return err
	}
	return os.Chmod(path, 0o644) // it was made private, as a temporary file
}
