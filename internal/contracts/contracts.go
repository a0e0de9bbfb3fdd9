// Package contracts compares what others rely on with committed snapshots: the Go API,
// and the output of commands.
package contracts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/qualitygate/qualitygate/internal/contracts/goapi"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/progress"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A Request says whose contracts are meant.
type Request struct {
	// Set has every package below its root selected, or none if there are none.
	Set     *source.Set
	Options Options
	// Names choose among the contracts. None means all.
	Names []string
	// Since is a git ref that Check compares with too.
	Since string
	// Unclassified, if set, overrides that key of every command, and holds for the API too.
	Unclassified string
	// AllModules says that the set has entered nested modules.
	AllModules bool
	// NoCache has the types of dependencies read anew.
	NoCache  bool
	Progress *progress.Line
}

// A Result is what Check or Update found. Beside an error it is incomplete.
type Result struct {
	// Contracts are the names of those that were compared, or taken for an update.
	Contracts []string
	// Packages counts those in the Go API.
	Packages int
	// Changes are the differences from the snapshots, and Diff has them as a unified diff.
	Changes []finding.Finding
	Diff    string
	// Written and Removed are the files that Update changed.
	Written, Removed []string
	Warnings         []string
	// Since is set if the request has a ref, and every contract could be compared.
	Since *Since
}

// Check compares the contracts with their snapshots, and writes nothing.
func Check(ctx context.Context, req Request) (*Result, error) {
	r, err := start(req)
	if err != nil {
		return r.Result, err
	}
	var old *history
	if req.Since != "" {
		old, err = r.readHistory(ctx)
		if err != nil {
			return r.Result, err
		}
	}

	// The contracts are independent: one that fails does not hide the changes in another.
	errs := []error{r.takeAll(ctx)}
	r.Contracts = slices.DeleteFunc(r.Contracts, func(name string) bool {
		err := r.compareWithFile(ctx, name)
		errs = append(errs, err)
		return err != nil
	})
	if err := errors.Join(errs...); err != nil || old == nil {
		return r.Result, err
	}

	r.Result.Since, err = r.since(ctx, old)
	return r.Result, err
}

// A run is one check or update.
type run struct {
	Request
	*Result
	dir   string
	files map[string]stored
	// current has the state of each contract that could be taken. It is nil for
	// one that is gone.
	current  map[string]*snapshot
	download sync.Once
}

func start(req Request) (*run, error) {
	r := &run{Request: req, Result: &Result{}, current: map[string]*snapshot{}}
	r.dir = filepath.Join(req.Set.Root, cmp.Or(req.Options.Dir, DefaultOptions().Dir))
	var err error
	r.files, err = readStored(r.dir)
	return r, err
}

func (r *run) path(name string) string { return filepath.Join(r.dir, name+extension) }

// candidates names the contracts that there may be, and those that the files are snapshots of.
func (r *run) candidates(files map[string]stored) []string {
	names := slices.AppendSeq([]string{apiName}, maps.Keys(r.Options.Commands))
	for name, file := range files {
		if file.isSnapshot() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r *run) chosen(name string) bool { return len(r.Names) == 0 || slices.Contains(r.Names, name) }

// takeAll takes the current state of the chosen contracts.
func (r *run) takeAll(ctx context.Context) error {
	names := r.candidates(r.files)
	for _, name := range r.Names {
		if !slices.Contains(names, name) {
			return fmt.Errorf("unknown contract %q%s", name, spelling.Hint(name, names))
		}
	}
	var errs []error
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !r.chosen(name) }) {
		s, err := r.take(ctx, name)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		if s != nil || r.files[name].isSnapshot() {
			r.current[name], r.Contracts = s, append(r.Contracts, name)
		}
	}

	if err := errors.Join(errs...); err != nil || r.Contracts != nil {
		return err
	}
	return errors.New("nothing to snapshot: no other module can import a package of this one. To check a command's output, name it under contracts.commands in " + source.ConfigName)
}

// take gives the current state of a contract, or nil if there is no such contract.
func (r *run) take(ctx context.Context, name string) (*snapshot, error) {
	take := r.takeCommand
	if name == apiName {
		take = r.takeAPI
	}
	s, err := take(ctx, name)
	if s == nil {
		return nil, err
	}

	s.file = s.render()
	if len(s.file) > maxSnapshot {
		return nil, fmt.Errorf("contract %s: its snapshot would be larger than the limit of %d MiB", name, maxSnapshot>>20)
	}
	return s, nil
}

func (r *run) takeCommand(ctx context.Context, name string) (*snapshot, error) {
	command, ok := r.Options.Commands[name]
	if !ok {
		return nil, nil
	}

	r.Progress.Set("running %s", name)
	r.download.Do(func() { download(ctx, r.Set) })
	s, err := command.take(ctx, r.Set.Root)
	if err != nil {
		return nil, fmt.Errorf("contract %s: %w", name, err)
	}
	if unused := command.ignore(s); len(unused) > 0 {
		r.warn("contract %s: the %s output has no JSON path %s to ignore", name, s.kind, strings.Join(unused, ", "))
	}

	if s.body == "" {
		r.warn("contract %s: the command printed nothing", name)
	}
	return s, nil
}

func (r *run) takeAPI(ctx context.Context, _ string) (*snapshot, error) {
	r.Progress.Set("reading the Go API")
	var store *cache.Cache
	if !r.NoCache {
		var err error
		if store, err = cache.Open(); err != nil {
			r.warn("%v", err)
		}
		defer store.Trim()
	}

	api, err := goapi.Take(ctx, r.Set, r.Options.platforms(), r.Options.Tags, store)
	if api == nil {
		return nil, err
	}
	if r.Packages = api.Packages(); r.Packages == 0 {
		r.warn("the Go API is empty, since no package builds for %s: set contracts.platforms or contracts.tags", strings.Join(r.Options.platforms(), " or "))
	}
	return &snapshot{kind: goAPI, api: api, body: api.String()}, nil
}

func (r *run) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}
