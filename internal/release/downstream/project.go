package downstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/qualitygate/qualitygate/internal/atomicfile"
	"github.com/qualitygate/qualitygate/internal/release/command"
	"github.com/qualitygate/qualitygate/internal/release/tags"
)

// An origin is where a dependent's source is, which is never written to.
type origin struct{ Dir, GoMod, Version, Error string }

func (t *trial) fetch(ctx context.Context) (origin, error) {
	name := string(t.dependent)
	if t.dependent.Local() {
		if !filepath.IsAbs(name) {
			name = filepath.Join(t.Base, name)
		}
		return origin{Dir: name, GoMod: filepath.Join(name, "go.mod")}, nil
	}
	path, version, _ := strings.Cut(name, "@")
	out, err := command.Go(ctx, t.temp, os.Environ(), "mod", "download", "-json", path+"@"+cmp.Or(version, "latest"))
	origins, _ := command.Decode[origin](out)
	switch {
	case len(origins) == 0:
		return origin{}, err
	case origins[0].Error != "":
		return origin{}, errors.New(origins[0].Error)
	}
	t.Module = path + "@" + origins[0].Version
	return origins[0], nil
}

// withoutClutter hides what a copy of a module does not need.
type withoutClutter struct{ fs.ReadLinkFS }

func (w withoutClutter) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.ReadLinkFS, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return e.Name() == ".git" || e.Name() == "node_modules" || name == "." && e.Name() == "vendor"
	}), err
}

// copyTo makes a project of the dependent in dir, in which the modules that are
// the keys of dirs come from those directories.
func (o origin) copyTo(dir string, dirs map[string]string) error {
	text, err := os.ReadFile(o.GoMod)
	if err != nil {
		return err
	}
	file, err := modfile.Parse(o.GoMod, text, nil)
	if err != nil {
		return err
	}
	for _, r := range slices.Clone(file.Replace) {
		old, target := r.Old, r.New
		if target.Version == "" && !filepath.IsAbs(target.Path) {
			target.Path = filepath.Join(o.Dir, target.Path)
		}
		// A published module may name directories that were not published with it.
		_, missing := os.Stat(target.Path)
		_ = file.DropReplace(old.Path, old.Version) // these edits never fail
		if dirs[old.Path] == "" && (target.Version != "" || missing == nil) {
			_ = file.AddReplace(old.Path, old.Version, target.Path, target.Version)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(dirs)) {
		_ = file.AddReplace(path, "", dirs[path], "")
	}
	file.Cleanup()
	if err := os.CopyFS(dir, withoutClutter{os.DirFS(o.Dir).(fs.ReadLinkFS)}); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, "go.mod"), modfile.Format(file.Syntax))
}

// lastRelease checks out the last tag of each module that has one. With none,
// the dependent keeps the version that it requires.
func (t *trial) lastRelease(ctx context.Context) (name string, dirs map[string]string, err error) {
	dirs = map[string]string{}
	var names []string
	for i, m := range t.Released {
		history, err := tags.Read(ctx, m.Dir, m.Path)
		if err != nil {
			return "", nil, err
		}
		tag, err := history.Last(t.Version)
		if err != nil {
			return "", nil, err
		}
		if tag == "" {
			continue
		}
		checkout := filepath.Join(t.temp, fmt.Sprint("release", i))
		up := "./" + strings.Repeat("../", strings.Count(history.Repo.Prefix, "/"))
		if _, err := history.Repo.Output(ctx, "clone", "--quiet", "--shared", "--branch", tag, "--", up, checkout); err != nil {
			return "", nil, err
		}
		dirs[m.Path], names = filepath.Join(checkout, history.Repo.Prefix), append(names, tag)
	}
	return cmp.Or(strings.Join(names, ", "), "the version that it requires"), dirs, nil
}
