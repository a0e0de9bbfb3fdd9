package pack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/release/tree"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// An Archive is what ships of a module.
type Archive struct {
	Module string `json:"module"`
	// Size is that of the files before compression.
	Size  int64     `json:"size"`
	Files []shipped `json:"files"`

	members []zip.File
	// refused says that no zip can be made, for a reason that has been reported.
	refused bool
	// errs are for the files that cannot be read.
	errs []error
}

type shipped struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
}

// A member is a file of the tree, under its name in the zip.
type member struct {
	name, abs string
	open      func() (io.ReadCloser, error)
}

func (m member) Path() string                 { return m.name }
func (m member) Lstat() (fs.FileInfo, error)  { return os.Lstat(m.abs) }
func (m member) Open() (io.ReadCloser, error) { return m.open() }

// members gives the files from which the go command would choose.
func (d *dryRun) members(ctx context.Context) []zip.File {
	var members, inherited []zip.File
	prefix := strings.TrimPrefix(path.Join(d.tree.Prefix, source.Rel(d.tree.Root, d.module.Dir))+"/", "./")
	for _, f := range d.tree.All {
		name, inside := strings.CutPrefix(f.Path, prefix)
		m := member{name, f.Abs, func() (io.ReadCloser, error) { return d.tree.Content(ctx, f) }}
		switch {
		case inside && f.Kind == tree.Submodule:
			d.Notes = append(d.Notes, "the submodule "+name+" does not ship")
		case inside:
			members = append(members, m)
			if _, err := m.Lstat(); err == nil && f.Unwatched {
				d.Add(d.file(name), "dirty", "git overlooks changes to the file, so it may not be what is committed",
					"run `git update-index --no-assume-unchanged` and `git update-index --no-skip-worktree` on it")
			}
		case f.Path == "LICENSE":
			inherited = []zip.File{m}
		}
	}

	// A module in a subdirectory gets the repository's licence if it has none.
	if slices.ContainsFunc(members, func(f zip.File) bool { return f.Path() == "LICENSE" }) {
		return members
	}
	return append(members, inherited...)
}

var licence = regexp.MustCompile(`(?i)^(?:(?:mit[-_]|un)?licen[cs]e|copying)(?:[-_.][^/]*)?$`)

// collect applies the rules for a module zip.
func (d *dryRun) collect(ctx context.Context) Archive {
	a := Archive{Module: d.module.Path, Files: []shipped{}, members: d.members(ctx)}
	checked, err := zip.CheckFiles(a.members)
	a.refused = err != nil
	for _, bad := range checked.Invalid {
		if cause, ok := errors.AsType[*fs.PathError](bad.Err); ok {
			a.errs = append(a.errs, finding.Problemf(cause.Path, 0, "cannot pack it: %v", cause.Err))
		} else {
			d.Add(d.file(bad.Path), "file", "a module zip cannot have this file: "+bad.Err.Error(), "rename or remove it: the whole version would fail to download")
		}
	}

	slices.Sort(checked.Valid)
	a.measure(checked.Valid)
	for _, omitted := range checked.Omitted {
		if strings.Contains(omitted.Err.Error(), "symbolic link") {
			d.Notes = append(d.Notes, "the symbolic link "+omitted.Path+" does not ship")
		}
	}

	if checked.SizeError != nil {
		largest := slices.MaxFunc(a.Files, func(a, b shipped) int { return cmp.Compare(a.Size, b.Size) })
		d.Add(d.file(largest.Path), "size", fmt.Sprintf("the module has %s, limit %s; this is its largest file, with %s",
			formatSize(a.Size), formatSize(zip.MaxZipFile), formatSize(largest.Size)), "a go.mod in a directory keeps that directory out of the zip")
	}

	if !slices.ContainsFunc(a.Files, func(f shipped) bool {
		return licence.MatchString(f.Path) && f.Size > 0 && !strings.HasSuffix(f.Path, ".go")
	}) {
		d.Add(d.file("go.mod"), "licence", "the module ships no licence", "commit a LICENSE file beside go.mod: without one, pkg.go.dev shows no documentation")
	}
	return a
}

// measure lists those members that have one of the sorted names.
func (a *Archive) measure(names []string) {
	for _, m := range a.members {
		_, valid := slices.BinarySearch(names, m.Path())
		if info, err := m.Lstat(); err == nil && valid {
			a.Files, a.Size = append(a.Files, shipped{m.Path(), info.Size()}), a.Size+info.Size()
		}
	}
	slices.SortFunc(a.Files, func(a, b shipped) int { return strings.Compare(a.Path, b.Path) })
}

func (a *Archive) has(name string) bool {
	_, found := slices.BinarySearchFunc(a.Files, name, func(f shipped, name string) int { return strings.Compare(f.Path, name) })
	return found
}

// unpack makes the zip in dir, and gives the directory into which it was unpacked.
func (a *Archive) unpack(dir string) (string, error) {
	// The name only prefixes each entry, and the module's own is checked apart.
	version := module.Version{Path: "example.com/module", Version: "v0.0.0"}
	name, unpacked := filepath.Join(dir, "module.zip"), filepath.Join(dir, "module")
	f, err := os.Create(name)
	if err != nil {
		return "", err
	}
	defer f.Close()

	if err := zip.Create(f, version, a.members); err != nil {
		return "", err
	}
	return unpacked, zip.Unzip(unpacked, version, name)
}

// listing names every file of a small module, and sums up the directories of a large one.
func (a *Archive) listing() string {
	const few, width = 40, 100
	var names []string
	counts := map[string]int{}
	for _, f := range a.Files {
		name := f.Path
		if dir, _, below := strings.Cut(name, "/"); below && len(a.Files) > few {
			name = dir + "/"
		}
		if counts[name]++; counts[name] == 1 {
			names = append(names, name)
		}
	}

	lines := []string{fmt.Sprintf("%s ships %s, %s:", a.Module, spelling.Count(len(a.Files), "file"), formatSize(a.Size)), ""}
	for _, name := range names {
		if strings.HasSuffix(name, "/") {
			name += fmt.Sprintf(" (%d)", counts[name])
		}
		if len(lines[len(lines)-1])+len(name) > width {
			lines = append(lines, "")
		}
		lines[len(lines)-1] = strings.TrimSpace(lines[len(lines)-1] + "  " + name)
	}
	return strings.Join(lines, "\n")
}

func formatSize(bytes int64) string {
	if bytes < 1<<20 {
		return fmt.Sprintf("%.1f KiB", float64(bytes)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
}
