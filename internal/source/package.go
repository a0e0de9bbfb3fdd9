package source

import (
	"os"
	"slices"
	"strings"
)

// A Package is one directory of Go files. It holds them all: tests, external
// tests, files for other platforms, and generators that are never built with it.
type Package struct {
	Module     *Module
	Dir        string
	ImportPath string
	// Files are sorted by name.
	Files []*File
	// Assembly has the paths of the .s files.
	Assembly []string
}

// Name gives the name by which the package is imported. Files that are built
// decide it before tests and standalone programs do.
func (p *Package) Name() string {
	name, best := "", -1
	for _, f := range p.Files {
		rank := 2
		switch {
		case f.Syntax().Name.Name == "":
			continue
		case f.Standalone():
			rank = 0
		case f.Test:
			rank = 1
		case f.Constraint() == nil:
			return f.Syntax().Name.Name
		case f.Syntax().Name.Name != "main": // a constrained main is more likely a generator
			rank = 3
		}
		if rank > best {
			name, best = f.Syntax().Name.Name, rank
		}
	}
	if best == 1 {
		return strings.TrimSuffix(name, "_test")
	}
	return name
}

// Importable reports whether any other module could import the package.
func (p *Package) Importable() bool {
	if slices.Contains(strings.Split(p.ImportPath, "/"), "internal") || p.Name() == "main" {
		return false
	}
	return slices.ContainsFunc(p.Files, func(f *File) bool { return !f.Test && !f.Standalone() })
}

// Rel gives the directory's path as the config's globs see it.
func (p *Package) Rel() string { return Rel(p.Module.Base, p.Dir) }

// HasGoFiles reports whether dir holds a file that could make it a package.
func HasGoFiles(dir string) bool {
	entries, _ := os.ReadDir(dir) // what cannot be listed is not known to hold one
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasSuffix(e.Name(), ".go") })
}

// Files gives the files of all the packages.
func Files(packages []*Package) []*File {
	var files []*File
	for _, p := range packages {
		files = append(files, p.Files...)
	}
	return files
}

// File gives the package's file at path, or nil.
func (p *Package) File(path string) *File {
	i, found := slices.BinarySearchFunc(p.Files, path, func(f *File, path string) int { return strings.Compare(f.Path, path) })
	if !found {
		return nil
	}
	return p.Files[i]
}
