package instrument

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/probe"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A unit is some files of one package, and the runtime that their probes call.
type unit struct {
	// host is the file into which the runtime is put.
	host    *source.File
	files   []*scope.File
	runtime probe.Runtime
}

// group gives each wanted file a unit. Tests may build a package with
// other tags than ours, so the runtime goes in a file that no tag takes away.
// Where there is none, each file has its own.
func (o *Overlay) group(embeds []embed, wants func(*scope.File) bool) {
	hosts := map[*source.Package]*source.File{}
	units := map[*source.File]*unit{}
	for _, f := range o.scope.Files {
		if _, deleted := o.replace[f.Path]; deleted || !wants(f) {
			continue
		}

		host, known := hosts[f.Package]
		if !known {
			host = o.host(f.Package, embeds)
			hosts[f.Package] = host
		}
		if host == nil || f.Standalone() || f.Syntax().Name.Name != host.Syntax().Name.Name {
			host = f.File
		}

		if units[host] == nil {
			units[host] = &unit{host: host}
			o.units = append(o.units, units[host])
		}
		units[host].files = append(units[host].files, f)
	}
}

// host picks the first file that will do, as the compiler initialises that first.
func (o *Overlay) host(pkg *source.Package, embeds []embed) *source.File {
	for _, f := range pkg.Files {
		_, replaced := o.replace[f.Path]
		embedded := slices.ContainsFunc(embeds, func(e embed) bool { return e.holds(f) })
		if !f.Test && !replaced && !embedded && f.Constraint() == nil {
			return f
		}
	}
	return nil
}

// addEdits plans the edits of a unit's files. The runtime's name follows from the
// source, so it collides with nothing in it, and a program that was built from
// other source cannot set the flags.
func (o *Overlay) addEdits(u *unit, rewriter Rewriter) {
	digest := sha256.New()
	for _, f := range u.files {
		fmt.Fprintln(digest, f.Path, f.Hash)
	}

	name := fmt.Sprintf("_qg%.6x", digest.Sum(nil))
	u.runtime = probe.Runtime{
		Name: name, Path: filepath.Join(o.Slot.Dir, name), Variable: o.Slot.variable(),
		GOOS: o.build.Context.GOOS, GOARCH: o.build.Context.GOARCH,
	}
	maps.Copy(o.edits, rewriter.Edit(&u.runtime, u.host, u.files))
}

// probes gives each item a flag, after the one that says that the package was loaded.
func probes(b *scope.Build) Rewriter {
	edit := func(rt *probe.Runtime, host *source.File, files []*scope.File) map[*source.File][]probe.Edit {
		edits := map[*source.File][]probe.Edit{}
		rt.Size = 1
		for _, f := range files {
			edits[f.File] = rt.Probes(b.Files[f.File].Items, rt.Size)
			rt.Size += len(f.Items)
		}
		edits[host] = append(rt.Host(host.Syntax()), edits[host]...)
		return edits
	}
	return Rewriter{Wants: func(f *scope.File) bool { return len(f.Items) > 0 }, Edit: edit}
}
