package downstream

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/qualitygate/qualitygate/internal/release/tags"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
)

// An origin is where a dependent's source is, which is never written to.
type origin struct{ Dir, GoMod, Version, Error string }

func (t *trial) fetch(ctx context.Context) (origin, error) {
	name := string(t.dependent)
	if t.dependent.Local() {
		name = source.Abs(t.Base, name)
		return origin{Dir: name, GoMod: filepath.Join(name, "go.mod")}, nil
	}

	modulePath, version, _ := strings.Cut(name, "@")
	out, err := gocmd.Module(t.temp).Output(ctx, "mod", "download", "-json", modulePath+"@"+cmp.Or(version, "latest"))
	origins, _ := gocmd.Decode[origin](out) // the go command says why it failed in its JSON, if it got that far
	switch {
	case len(origins) == 0:
		return origin{}, err
	case origins[0].Error != "":
		return origin{}, errors.New(origins[0].Error)
	}
	t.Module = modulePath + "@" + origins[0].Version
	return origins[0], nil
}

// moduleFiles hides what a copy of a module does not need, and the go.mod that
// it gets anew: were that a link, the original would be written to.
type moduleFiles struct{ fs.ReadLinkFS }

func (w moduleFiles) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.ReadLinkFS, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return slices.Contains([]string{".git", "node_modules"}, e.Name()) || path.Join(name, e.Name()) == "go.mod"
	}), err
}

// copyTo makes a project of the dependent in dir. There a released module comes
// from its directory in dirs, or else in the version that is required: the
// dependent's own replace of it may well lead to the work tree.
func (o origin) copyTo(dir string, released []*source.Module, dirs map[string]string) error {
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
		if target.Version == "" {
			target.Path = source.Abs(o.Dir, target.Path)
		}
		// A published module may name directories that were not published with it.
		_, statErr := os.Stat(target.Path)
		_ = file.DropReplace(old.Path, old.Version) // these edits never fail
		ours := slices.ContainsFunc(released, func(m *source.Module) bool { return m.Path == old.Path })
		if !ours && (target.Version != "" || statErr == nil) {
			_ = file.AddReplace(old.Path, old.Version, target.Path, target.Version)
		}
	}
	for _, modulePath := range slices.Sorted(maps.Keys(dirs)) {
		_ = file.AddReplace(modulePath, "", dirs[modulePath], "")
	}
	file.Cleanup()

	if err := os.CopyFS(dir, moduleFiles{os.DirFS(o.Dir).(fs.ReadLinkFS)}); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "go.mod"), modfile.Format(file.Syntax), 0o666)
}

// lastRelease copies out the last tag of each module that has one. With none,
// the dependent keeps the version that it requires.
func (t *trial) lastRelease(ctx context.Context) (name string, dirs map[string]string, err error) {
	dirs = map[string]string{}
	var names []string
	for _, m := range t.Released {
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

		checkout, err := os.MkdirTemp(t.temp, "release")
		if err != nil {
			return "", nil, err
		}
		if err := history.Repo.ExportAll(ctx, "refs/tags/"+tag, checkout); err != nil {
			return "", nil, err
		}
		dirs[m.Path], names = filepath.Join(checkout, history.Repo.Prefix), append(names, tag)
	}
	return cmp.Or(strings.Join(names, ", "), "the version that it requires"), dirs, nil
}
