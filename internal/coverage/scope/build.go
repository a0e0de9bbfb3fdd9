package scope

import (
	"cmp"
	"context"
	"encoding/json"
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
	// Items are those of the file, with the initial states that its constants give them.
	Items []item.Item
}

// CoverFlags are the flags that turn on Go's own coverage.
var CoverFlags = []string{"cover", "covermode", "coverpkg", "coverprofile"}

// settings are the go command's variables that bear on a build.
var settings = strings.Fields(`GOOS GOARCH CGO_ENABLED GOFLAGS GOVERSION GOROOT GOMODCACHE GOEXPERIMENT GOFIPS140
	GO386 GOAMD64 GOARM GOARM64 GOMIPS GOMIPS64 GOPPC64 GORISCV64 GOWASM`)

// Build compiles the selected packages with those of go test's flags that bear
// on it. Code that does not compile is an error.
func (s *Scope) Build(ctx context.Context, flags Flags) (*Build, error) {
	var env map[string]string
	out, err := Output(s.Go(ctx, s.Set.Projects[0], append([]string{"env", "-json"}, settings...)...))
	if err = cmp.Or(err, json.Unmarshal(out, &env)); err != nil {
		return nil, err
	}
	b := &Build{Files: map[*File]Compiled{}, Listed: map[*source.Package]bool{}}
	b.Cover, b.Goflags = parseGoflags(env["GOFLAGS"]).Split(CoverFlags...)
	flags, _ = flags.Split(loading...)
	b.Context = record.Context{GOOS: env["GOOS"], GOARCH: env["GOARCH"], Cgo: env["CGO_ENABLED"] == "1", Tags: slices.Concat(b.Goflags, flags).tags()}
	for _, p := range s.Set.Projects {
		l := loader{Scope: s, project: p, env: env, goflags: b.Goflags, flags: flags, selected: s.Set.SelectedIn(p),
			files: slices.DeleteFunc(slices.Clone(s.Files), func(f *File) bool { return f.Package.Module.Project != p })}
		d, err := l.describeOnce(ctx)
		if err != nil {
			return nil, err
		}
		for i, pkg := range l.selected {
			b.Listed[pkg] = d.Listed[i]
		}
		for i, f := range l.files {
			b.Files[f] = d.Files[i].apply(f.Items)
		}
	}
	return b, nil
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
