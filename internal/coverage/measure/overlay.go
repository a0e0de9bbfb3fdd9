package measure

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/probe"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// An overlay is the source with its probes, and the files that they write to.
type overlay struct {
	// Replace is what the go command reads from path.
	Replace map[string]string

	scope     *scope.Scope
	build     *scope.Build
	dir, path string
	units     []*unit
	edits     map[*source.File][]probe.Edit
	warnings  []string
}

// A unit is some files of one package, and the runtime that they share.
type unit struct {
	host    *source.File
	files   []*scope.File
	runtime probe.Runtime
}

// newOverlay writes the overlay into dir. It includes the one that flags name.
func newOverlay(s *scope.Scope, b *scope.Build, dir string, flags scope.Flags) (*overlay, error) {
	o := &overlay{scope: s, build: b, dir: dir, path: filepath.Join(dir, "overlay.json"),
		Replace: map[string]string{}, edits: map[*source.File][]probe.Edit{}}
	if path, _ := flags.Last("overlay"); path != "" {
		if err := o.adopt(path); err != nil {
			return nil, err
		}
	}
	embeds := findEmbeds(s.Set)
	o.group(embeds)
	var errs []error
	for _, u := range o.units {
		errs = append(errs, o.instrument(u))
	}
	o.keepOriginals(embeds)
	for f, edits := range o.edits {
		errs = append(errs, o.replace(f.Path, probe.Apply(f.Syntax(), f.Text(), edits)))
	}
	text, err := json.Marshal(o)
	return o, errors.Join(append(errs, err, write(o.path, text))...)
}

// adopt takes in the user's own overlay, since the go command reads only one.
func (o *overlay) adopt(path string) error {
	var theirs struct{ Replace map[string]string }
	text, err := os.ReadFile(o.scope.Abs(path))
	if err = cmp.Or(err, json.Unmarshal(text, &theirs)); err != nil {
		return fmt.Errorf("-overlay: %w", err)
	}
	for from, to := range theirs.Replace {
		if to != "" { // which deletes the file
			to = o.scope.Abs(to)
		}
		o.Replace[o.scope.Abs(from)] = to
	}
	var errs []error
	for _, f := range o.scope.Files {
		if o.Replace[f.Path] != "" {
			errs = append(errs, finding.Problemf(f.Path, 0, "-overlay replaces the file, so the tests cannot cover it: add it to coverage.exclude"))
		}
	}
	return errors.Join(errs...)
}

// group gives each file that has items a unit. Tests may build a package with
// other tags than ours, so the runtime goes in a file that no tag takes away.
// Where there is none, each file has its own.
func (o *overlay) group(embeds []embed) {
	hosts := map[*source.Package]*source.File{}
	units := map[*source.File]*unit{}
	for _, f := range o.scope.Files {
		if _, deleted := o.Replace[f.Path]; deleted || len(f.Items) == 0 {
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
func (o *overlay) host(pkg *source.Package, embeds []embed) *source.File {
	for _, f := range pkg.Files {
		_, replaced := o.Replace[f.Path]
		if !f.Test && !replaced && f.Constraint() == nil &&
			!slices.ContainsFunc(embeds, func(e embed) bool { return e.holds(f) }) {
			return f
		}
	}
	return nil
}

// instrument plans a unit's probes, and makes its flags. Their names follow from
// the source, so they collide with nothing in it, and a program that was built
// from other source cannot set them.
func (o *overlay) instrument(u *unit) error {
	digest, size := sha256.New(), 1
	for _, f := range u.files {
		fmt.Fprintln(digest, f.Path, f.Hash)
		size += len(f.Items)
	}
	name := fmt.Sprintf("_qg%.6x", digest.Sum(nil))
	u.runtime = probe.Runtime{Name: name, Path: filepath.Join(o.dir, name), Size: size, GOOS: o.build.Context.GOOS, GOARCH: o.build.Context.GOARCH}
	o.edits[u.host] = u.runtime.Host(u.host.Syntax())
	first := 1
	for _, f := range u.files {
		o.edits[f.File] = append(o.edits[f.File], u.runtime.Probes(o.build.Files[f.File].Items, first)...)
		first += len(f.Items)
	}
	return write(u.runtime.Path, make([]byte, size))
}

// replace makes the go command read text as the file at path.
func (o *overlay) replace(path string, text []byte) error {
	copied := filepath.Join(o.dir, fmt.Sprintf("%.6x-%s", sha256.Sum256([]byte(path)), filepath.Base(path)))
	o.point(path, copied)
	return write(copied, text)
}

// point makes path stand for another file, also for a go command that has
// resolved the links in it.
func (o *overlay) point(path, to string) {
	dir, name := filepath.Split(path)
	o.Replace[path], o.Replace[filepath.Join(source.Resolved(dir), name)] = to, to
}

// names turns the paths of our copies, which vet prints, into those of the files.
func (o *overlay) names() *strings.Replacer {
	var pairs []string
	for f := range o.edits {
		name := source.Rel(o.scope.Set.Dir, f.Path)
		relative, _ := filepath.Rel(o.scope.Set.Dir, o.Replace[f.Path])
		pairs = append(pairs, cmp.Or(relative, o.Replace[f.Path]), name, o.Replace[f.Path], name)
	}
	return strings.NewReplacer(pairs...)
}

// collect reads the flags, and says whether any process has mapped them.
func (o *overlay) collect() (data *record.Data, loaded bool, err error) {
	data = &record.Data{Files: map[string]record.File{}}
	for _, f := range o.scope.Files {
		data.Files[f.Key] = f.Record(o.build.Files[f.File].Initial())
	}
	for _, u := range o.units {
		flags, err := os.ReadFile(u.runtime.Path)
		if len(flags) != u.runtime.Size {
			return nil, false, fmt.Errorf("the hits in %s were lost during the run: %w", o.dir, cmp.Or(err, io.ErrUnexpectedEOF))
		}
		loaded, flags = loaded || flags[0] != 0, flags[1:]
		for _, f := range u.files {
			items := o.build.Files[f.File].Items
			// A test has built the file with tags of its own if some of it has run.
			if bytes.IndexByte(flags[:len(items)], 1) >= 0 {
				data.Files[f.Key] = f.Record(probe.Read(items, flags))
			}
			flags = flags[len(items):]
		}
	}
	return data, loaded, nil
}

func write(path string, text []byte) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, text, 0o666))
}
