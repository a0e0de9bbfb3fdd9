// Package atomicfile replaces files so that an interruption leaves either the
// old content or the new.
package atomicfile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// Write replaces the file at path, making its directory if need be. An existing
// file keeps its owner and mode, and a link stays a link.
//
// A new file cannot stand in for one with hard links, nor for one whose owner we
// may not give it. Those are overwritten in place, which is not atomic.
func Write(path string, data []byte) error {
	if err := write(path, data); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func write(path string, data []byte) error {
	old, err := os.Stat(path)
	if err != nil {
		return create(path, data)
	}

	// /dev/stdout may lead to a log that the shell has opened for appending.
	if stream := ownStream(old); stream != nil {
		_, err := stream.Write(data)
		return err
	}
	// Renaming over a pipe or a device would replace it.
	if !old.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o644)
	}

	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return replace(target, data, old.Mode(), func(temp string) bool { return takeOwner(temp, old) })
}

// ownStream gives stdout or stderr if that is the file, and else nil.
func ownStream(file fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		// A closed stream has no info, and so is the same as no file.
		if info, _ := stream.Stat(); os.SameFile(file, info) {
			return stream
		}
	}
	return nil
}

func create(path string, data []byte) error {
	if _, err := os.Readlink(path); err == nil {
		return os.WriteFile(path, data, 0o644) // the link's target, which does not exist yet
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}

	return replace(path, data, 0o644, func(string) bool { return true })
}

// replace writes a temporary file, and renames it to path if it can stand in for
// the file that is there.
func replace(path string, data []byte, mode fs.FileMode, standsIn func(temp string) bool) error {
	// The leading dot has the go command ignore it.
	temp, err := os.CreateTemp(filepath.Dir(path), ".qualitygate-*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	defer temp.Close()

	// This comes first even where it is not used, to meet a full disk before the file is cut.
	if _, err := temp.Write(data); err != nil {
		return err
	}
	if err := temp.Sync(); err != nil {
		return err
	}
	if err := temp.Close(); err != nil {
		return err
	}

	if !standsIn(temp.Name()) {
		return os.WriteFile(path, data, mode)
	}
	if err := os.Chmod(temp.Name(), mode); err != nil {
		return err
	}
	// Windows refuses the rename while an editor or a virus scanner has the file
	// open. robustio tries again for two seconds, as the go command does.
	return robustio.Rename(temp.Name(), path)
}
