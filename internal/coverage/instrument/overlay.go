// Package instrument gives the go command source that has probes in it, and reads
// back their hits. The source goes through an overlay, so the user's tree is never
// written.
package instrument

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/probe"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// An Overlay is the source with its probes, and the files that they write to.
type Overlay struct {
	// Warnings name the tests that may see the probes.
	Warnings []string
	Slot     *Slot

	scope *scope.Scope
	build *scope.Build
	units []*unit
	edits map[*source.File][]probe.Edit
	// replace maps the paths that the go command asks for to the files that it gets.
	replace map[string]string
}

// New writes the overlay into the cache. It includes the user's own overlay, if
// flags or GOFLAGS name one. The caller must close it.
func New(s *scope.Scope, b *scope.Build, flags scope.Flags) (*Overlay, error) {
	return Rewrite(s, b, flags, probes(b))
}

// Rewrite is New for any edits. Only those of New have hits to read.
func Rewrite(s *scope.Scope, b *scope.Build, flags scope.Flags, rewriter Rewriter) (*Overlay, error) {
	if !probe.Supported(b.Context.GOOS) {
		return nil, fmt.Errorf("tests for %s cannot share memory with this program: use `go test -coverprofile` and --from", b.Context.GOOS)
	}

	o := &Overlay{scope: s, build: b, replace: map[string]string{}, edits: map[*source.File][]probe.Edit{}}
	if path, _ := slices.Concat(b.Goflags, flags).Last("overlay"); path != "" {
		if err := o.include(path); err != nil {
			return nil, err
		}
	}

	var err error
	o.Slot, err = takeSlot(s.Set.Root)
	if err != nil {
		return nil, err
	}
	if err := o.write(rewriter); err != nil {
		o.Close()
		return nil, err
	}
	return o, nil
}

// Close removes the overlay and the hits.
func (o *Overlay) Close() { o.Slot.release() }

// Env adds to an environment, so that every go command that inherits it finds the
// overlay, and gets the flags.
func (o *Overlay) Env(env []string, flags ...scope.Flag) []string {
	// Go overlays nothing in the module cache, and without one takes every file to be
	// in it. Naming a file keeps the cache as unusable as it was.
	if o.build.ModCache == "" {
		env = append(env, "GOMODCACHE="+o.path())
	}

	flags = slices.Concat(o.build.Goflags, flags).Without("overlay")
	flags = append(flags, scope.Flag{Words: []string{"-overlay=" + o.path()}})
	return append(env, "GOFLAGS="+scope.Flags(flags).Goflags())
}

// OriginalNames turns the paths of our copies, which vet prints, into those of the
// user's files.
func (o *Overlay) OriginalNames() *strings.Replacer {
	dir := o.scope.Set.Dir
	var pairs []string
	for f := range o.edits {
		copied, name := o.replace[f.Path], source.Rel(dir, f.Path)
		relative, _ := filepath.Rel(dir, copied) // there is none on another volume
		pairs = append(pairs, cmp.Or(relative, copied), name, copied, name)
	}
	return strings.NewReplacer(pairs...)
}

func (o *Overlay) path() string { return filepath.Join(o.Slot.Dir, "overlay.json") }

// overlayFile is the JSON that the go command's -overlay reads.
type overlayFile struct{ Replace map[string]string }

// include takes in the user's own overlay, since the go command reads only one.
func (o *Overlay) include(path string) error {
	text, err := os.ReadFile(o.scope.Abs(path))
	if err != nil {
		return fmt.Errorf("-overlay: %w", err)
	}
	var theirs overlayFile
	if err := json.Unmarshal(text, &theirs); err != nil {
		return fmt.Errorf("-overlay: %s: %w", path, err)
	}

	for from, to := range theirs.Replace {
		if to != "" { // which deletes the file
			to = o.scope.Abs(to)
		}
		o.replace[o.scope.Abs(from)] = to
	}

	var errs []error
	for _, f := range o.scope.Files {
		if o.replace[f.Path] != "" {
			errs = append(errs, finding.Problemf(f.Path, 0, "-overlay replaces the file, so the tests cannot cover it: add it to coverage.exclude"))
		}
	}
	return errors.Join(errs...)
}

// write makes the files of flags, the copies with probes, and the overlay itself.
func (o *Overlay) write(rewriter Rewriter) error {
	embeds := findEmbeds(o.scope.Set)
	o.group(embeds, rewriter.Wants)

	files := map[string][]byte{}
	for _, u := range o.units {
		o.addEdits(u, rewriter)
		files[u.runtime.Path] = make([]byte, u.runtime.Size)
	}
	o.keepOriginals(embeds)

	for f, edits := range o.edits {
		copied := filepath.Join(o.Slot.Dir, fmt.Sprintf("%.6x-%s", sha256.Sum256([]byte(f.Path)), f.Name()))
		o.redirect(f.Path, copied)
		files[copied] = probe.Apply(f.Syntax(), f.Text(), edits)
	}

	text, err := json.Marshal(overlayFile{o.replace})
	if err != nil {
		return err
	}
	files[o.path()] = text

	if err := os.MkdirAll(o.Slot.Dir, 0o777); err != nil {
		return err
	}
	for path, content := range files {
		if err := os.WriteFile(path, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// redirect makes path stand for another file, also for a go command that has
// resolved the links in it.
func (o *Overlay) redirect(path, to string) {
	dir, name := filepath.Split(path)
	o.replace[path] = to
	o.replace[filepath.Join(source.Resolved(dir), name)] = to
}
