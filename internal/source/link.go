package source

import (
	"cmp"
	"io/fs"
	"os"
	"slices"
)

// Originals maps each of the files that is another of them under a second name,
// by a symbolic or a hard link, to that other. Of several names, the original is
// the first that is not a symbolic link.
func Originals(files []*File) map[*File]*File {
	// Only files of one size can be the same, which spares most a system call.
	bySize := map[int][]*File{}
	for _, f := range files {
		bySize[len(f.Text())] = append(bySize[len(f.Text())], f)
	}

	originals := map[*File]*File{}
	for _, group := range bySize {
		if len(group) == 1 {
			continue
		}

		names := statAll(group)
		for i, n := range names {
			if j := slices.IndexFunc(names[:i], func(o fileName) bool { return os.SameFile(o.target, n.target) }); j >= 0 {
				originals[n.file] = names[j].file
			}
		}
	}
	return originals
}

type fileName struct {
	file *File
	// target is nil for a file that is not on disk, and is then the same as no other.
	target fs.FileInfo
	// symlink is fs.ModeSymlink or 0.
	symlink fs.FileMode
}

// statAll puts the symbolic links last.
func statAll(files []*File) []fileName {
	names := make([]fileName, len(files))
	for i, f := range files {
		names[i].file = f
		names[i].target, _ = os.Stat(f.Path)
		if _, err := os.Readlink(f.Path); err == nil {
			names[i].symlink = fs.ModeSymlink
		}
	}

	slices.SortFunc(names, func(a, b fileName) int {
		return cmp.Or(cmp.Compare(a.symlink, b.symlink), cmp.Compare(a.file.Path, b.file.Path))
	})
	return names
}
