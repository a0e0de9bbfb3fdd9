package vettool

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A scan is the outcome of the syntax rules on a project.
type scan struct {
	set *source.Set
	// shares has one for each package, by directory.
	shares map[string]*share
	// key changes when a package's findings may change though its files have not.
	key cache.Key
}

// A share is one package's part of a scan.
type share struct {
	// Content is the hash of the package's files when they were scanned.
	Content  cache.Key
	Findings []finding.Finding
	// Warnings are the findings that fail nothing.
	Warnings []finding.Finding
	Problems []finding.Problem
}

// scanProject runs the syntax rules on the project at dir.
func scanProject(dir string) (*scan, error) {
	scanned, err := engine.Scan(context.Background(), dir)
	if err != nil {
		return nil, err
	}
	set, r := scanned.Set, scanned.Report
	executable, err := cache.Executable()
	if err != nil {
		return nil, err
	}

	shares := map[string]*share{}
	for _, pkg := range set.Selected {
		shares[pkg.Dir] = &share{Content: contentOf(pkg)}
	}
	for _, f := range r.Findings {
		f.Related = nil // go vet would replay their lines after they have moved
		own := shares[filepath.Dir(f.File)]
		if f.Advisory {
			own.Warnings = append(own.Warnings, f)
		} else {
			own.Findings = append(own.Findings, f)
		}
	}
	var general share // has the problems of no one package
	for _, p := range r.Problems {
		own := cmp.Or(shares[filepath.Dir(p.File)], &general)
		own.Problems = append(own.Problems, p)
	}

	h := cache.NewHash().Key(executable)
	hashSettings(h, scanned)
	for _, pkg := range set.Selected {
		shares[pkg.Dir].hashUnseen(h, pkg)
	}
	return &scan{set, shares, h.Sum()}, general.err()
}

func (own *share) err() error {
	var errs []error
	for _, p := range own.Problems {
		errs = append(errs, p)
	}
	return errors.Join(errs...)
}

func contentOf(pkg *source.Package) cache.Key {
	h := cache.NewHash()
	for _, f := range pkg.Files {
		h.Strings(f.Name()).Bytes(f.Text())
	}
	return h.Sum()
}

// hashSettings adds the files that configure the rules, and where they are.
func hashSettings(h *cache.Hash, scanned engine.Scanned) {
	for _, path := range scanned.Settings {
		if content, err := scanned.Set.Snapshot.Read(path); err == nil {
			h.Strings(path).Key(content.Hash)
		}
	}
}

// hashUnseen adds the findings that do not follow from the built files of their
// own package. A changed hash has every dependency analysed again, so it takes
// in as little as it can, and lines only where the file may not be built.
func (own *share) hashUnseen(h *cache.Hash, pkg *source.Package) {
	constrained := slices.ContainsFunc(pkg.Files, func(f *source.File) bool { return f.Constraint() != nil })
	for _, f := range slices.Concat(own.Findings, own.Warnings) {
		switch {
		case pkg.File(f.File).Constraint() != nil:
			h.Strings(f.Location(), f.Rule, f.Message)
		case (f.Rule == "complexity" || f.Rule == "doccover") && !constrained: // a twin can have the comment, or use up a baseline entry
		default:
			h.Strings(f.File, f.Rule, f.Symbol, f.Group, f.Message)
		}
	}
	for _, p := range own.Problems {
		if pkg.File(p.File).Constraint() != nil {
			h.Strings(p.Error())
		}
	}
}
