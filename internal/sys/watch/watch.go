// Package watch notices changes to files, by looking at them again and again.
//
// That needs nothing of the system, and so sees a save by rename, a new directory, a change
// of branch and a network drive alike.
package watch

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// A State has what tells one version of each file from another, by path.
type State map[string]stamp

type stamp struct {
	size, modified int64
	mode           fs.FileMode
}

// Look gives the state of the files at and below some paths. It leaves out hidden
// directories, node_modules, what editors keep beside a file, and our own output.
func Look(paths ...string) State {
	s := State{}
	for _, path := range paths {
		s.add(path, true)
	}
	return s
}

func (s State) add(path string, top bool) {
	info, err := os.Stat(path)
	if err != nil || IsOurOutput(info) {
		return // what cannot be seen is a change once it can
	}
	if !info.IsDir() {
		s[path] = stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
		return
	}
	if !top { // a link, which the go command does not follow either
		return
	}

	entries, _ := os.ReadDir(path)
	for _, e := range entries {
		if !ignored(e) {
			s.add(filepath.Join(path, e.Name()), e.IsDir())
		}
	}
}

func ignored(e fs.DirEntry) bool {
	name := e.Name()
	if e.IsDir() {
		return name[0] == '.' || name == "node_modules"
	}
	return strings.HasPrefix(name, ".#") || slices.ContainsFunc([]string{"~", "#", ".swp", ".swx"}, func(end string) bool { return strings.HasSuffix(name, end) })
}

var outputs = sync.OnceValue(func() []fs.FileInfo {
	stdout, _ := os.Stdout.Stat() // nil is the same as no file
	stderr, _ := os.Stderr.Stat()
	return []fs.FileInfo{stdout, stderr}
})

// IsOurOutput reports whether the user has redirected this process to a file.
func IsOurOutput(file fs.FileInfo) bool {
	return slices.ContainsFunc(outputs(), func(output fs.FileInfo) bool { return os.SameFile(file, output) })
}

// Changed gives the paths that are new, gone or different in a later state.
func (s State) Changed(later State) (paths []string) {
	all := maps.Clone(s)
	maps.Copy(all, later)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if s[path] != later[path] {
			paths = append(paths, path)
		}
	}
	return paths
}

// Await calls look until it gives another state than old, and the same twice, as a save or
// a checkout takes a moment. It gives nil if ctx ends first.
func Await(ctx context.Context, old State, look func() State) State {
	const settling, idle = 30 * time.Millisecond, 200 * time.Millisecond
	for last, restless := old, 0; ; {
		began := time.Now()
		now := look()
		changed := !maps.Equal(now, old)
		// A file that never rests, such as a log, must not hold up the others.
		if changed && (maps.Equal(now, last) || restless == 10) {
			return now
		}
		last = now

		// Waiting costs a large project no more than a twentieth of a core.
		pause := max(idle, 20*time.Since(began))
		if changed {
			pause, restless = settling, min(restless+1, 10)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
	}
}
