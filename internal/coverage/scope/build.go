package scope

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A Build is a scope as the user's go command builds it.
type Build struct {
	Context record.Context
	// Goflags is the value of `go env GOFLAGS`, less Cover.
	Goflags Flags
	// Cover has the flags in GOFLAGS that turn on Go's own coverage.
	Cover Flags
	// Files has every file of the scope.
	Files map[*File]Compiled
	// Listed has the selected packages that have a file to build or a test to run.
	Listed map[*source.Package]bool
}

// Compiled is what a build makes of one file.
type Compiled struct {
	// Built is false for a file that build constraints rule out.
	Built bool
	Facts item.Facts
	// Items are those of the file, with the initial states that its constants give them.
	Items []item.Item
}

// CoverFlags are the flags that turn on Go's own coverage.
var CoverFlags = []string{"cover", "covermode", "coverpkg", "coverprofile"}

// listing is a package as go list describes it.
type listing struct {
	ImportPath, Export                           string
	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles []string
	IgnoredGoFiles                               []string
	ImportMap                                    map[string]string
	Error                                        *struct{ Pos, Err string }
}

func (l *listing) builds(f *source.File) bool {
	return slices.Contains(l.GoFiles, f.Name()) || slices.Contains(l.CgoFiles, f.Name())
}

// ruledOut reports whether constraints leave nothing of the package.
func (l *listing) ruledOut() bool {
	return len(l.IgnoredGoFiles) > 0 && len(l.GoFiles)+len(l.CgoFiles)+len(l.TestGoFiles)+len(l.XTestGoFiles) == 0
}

// Build compiles the selected packages with those of go test's flags that bear
// on it. Code that does not compile is an error.
func (s *Scope) Build(ctx context.Context, flags Flags) (*Build, error) {
	var env struct{ GOOS, GOARCH, CGO_ENABLED, GOFLAGS string } //nolint:staticcheck // the go command's names
	out, err := Output(s.Go(ctx, s.Set.Projects[0], "env", "-json", "GOOS", "GOARCH", "CGO_ENABLED", "GOFLAGS"))
	if err = cmp.Or(err, json.Unmarshal(out, &env)); err != nil {
		return nil, err
	}
	b := &Build{Files: map[*File]Compiled{}, Listed: map[*source.Package]bool{}}
	b.Cover, b.Goflags = parseGoflags(env.GOFLAGS).Split(CoverFlags...)
	flags, _ = flags.Split(loading...)
	b.Context = record.Context{GOOS: env.GOOS, GOARCH: env.GOARCH, Cgo: env.CGO_ENABLED == "1", Tags: slices.Concat(b.Goflags, flags).tags()}
	for _, p := range s.Set.Projects {
		listings, err := s.list(ctx, p, b.Goflags, flags)
		if err != nil {
			return nil, err
		}
		selected := s.Set.SelectedIn(p)
		facts := typeFacts(selected, listings, env.GOARCH)
		for _, pkg := range selected {
			b.Listed[pkg] = !listings[pkg.ImportPath].ruledOut()
		}
		for _, f := range s.Files {
			if known, ok := facts[f.Package]; ok {
				b.Files[f] = Compiled{listings[f.Package.ImportPath].builds(f.File), known, item.List(f.Syntax(), known)}
			}
		}
	}
	return b, nil
}

// list describes a project's selected packages and all that they import.
func (s *Scope) list(ctx context.Context, p *source.Project, goflags, flags Flags) (map[string]*listing, error) {
	args := append([]string{"list", "-e", "-export", "-deps",
		"-json=ImportPath,Export,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,IgnoredGoFiles,ImportMap,Error"}, flags.Words()...)
	listings := map[string]*listing{}
	for _, pkg := range s.Set.SelectedIn(p) {
		args, listings[pkg.ImportPath] = append(args, pkg.ImportPath), &listing{}
	}
	cmd := s.Go(ctx, p, args...)
	// An empty variable would let the value in the go command's own file through.
	cmd.Env = append(cmd.Env, "GOFLAGS="+goflags.Goflags()+" -buildvcs=false")
	out, err := Output(cmd)
	errs := []error{err}
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		l := &listing{}
		err = decoder.Decode(l)
		listings[l.ImportPath], errs = l, append(errs, err)
		if l.Error != nil && !l.ruledOut() {
			cause := strings.TrimPrefix(l.Error.Pos+": ", ": ") + strings.TrimPrefix(l.Error.Err, "# "+l.ImportPath+"\n")
			errs = append(errs, fmt.Errorf("%s does not build:\n%s", l.ImportPath, cause))
		}
	}
	return listings, errors.Join(errs...)
}

// Initial gives the states of a file's items before anything has run.
func (c Compiled) Initial() []item.State {
	states := item.Initial(c.Items)
	for i, state := range states {
		if !c.Built && state == item.Missed {
			states[i] = item.Unbuilt
		}
	}
	return states
}
