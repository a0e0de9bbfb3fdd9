package contracts

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/contracts/change"
	"github.com/qualitygate/qualitygate/internal/contracts/jsondiff"
	"github.com/qualitygate/qualitygate/internal/sys/atomicfile"
)

// Update rewrites the snapshots, and removes those of contracts that are gone.
// If it fails or ctx ends, no snapshot has changed.
func Update(ctx context.Context, req Request) (*Result, error) {
	r, err := start(req)
	if err != nil {
		return r.Result, err
	}
	if err := r.takeAll(ctx); err != nil {
		return r.Result, err
	}

	var errs []error
	for _, name := range r.Contracts {
		if file, exists := r.files[name]; exists {
			errs = append(errs, file.replaceable())
		}
		errs = append(errs, r.repeatable(ctx, name))
	}
	if err := errors.Join(errs...); err != nil {
		return r.Result, err
	}

	for _, name := range r.Contracts {
		if file, exists := r.files[name]; exists && r.current[name] != nil {
			changes, _ := r.changes(ctx, name, file, r.current[name]) // a damaged snapshot is replaced without saying what changed
			r.Changes = append(r.Changes, changes...)
		}
	}
	changed, err := r.commit(ctx)
	for _, name := range changed {
		if r.current[name] == nil {
			r.Removed = append(r.Removed, r.path(name))
		} else {
			r.Written = append(r.Written, r.path(name))
		}
	}
	if err != nil {
		r.Changes = nil
	}
	return r.Result, err
}

// repeatable runs a command again, since output that varies would fail the next check.
func (r *run) repeatable(ctx context.Context, name string) error {
	first := r.current[name]
	if first == nil || first.kind == goAPI {
		return nil
	}
	second, err := r.take(ctx, name)
	if err != nil || first.body == second.body {
		return err
	}

	if first.kind != jsonOutput || second.kind != jsonOutput {
		line, was, is := firstDifference(first.body, second.body)
		return fmt.Errorf("contract %s: between two runs, %s: match what varies under `redact`", name, change.FromTo(fmt.Sprint("line ", line), was, is))
	}

	var paths []string
	for _, d := range jsondiff.Compare(first.json, second.json) {
		paths = append(paths, d.Path+": "+d.Reason)
	}

	if paths == nil {
		return nil
	}
	return fmt.Errorf("contract %s: two runs differ: list what varies under `ignore`\n%s", name, strings.Join(paths, "\n"))
}

// commit changes the files one by one, and changes them back if it cannot finish.
// It names the contracts whose files are left changed.
func (r *run) commit(ctx context.Context) ([]string, error) {
	changed, err := r.write(ctx)
	if err == nil {
		return changed, nil
	}

	var stuck []string
	errs := []error{err}
	for _, name := range slices.Backward(changed) { // a full disk then has room for each
		if err := r.restore(name); err != nil {
			stuck = append(stuck, name)
			errs = append(errs, fmt.Errorf("the earlier snapshot of %s could not be put back: %w", name, err))
		}
	}
	return stuck, errors.Join(errs...)
}

// write names the contracts whose files it has changed, also beside an error.
func (r *run) write(ctx context.Context) (changed []string, err error) {
	for _, name := range r.outdated() {
		if now := r.current[name]; now == nil {
			err = os.Remove(r.path(name))
		} else {
			err = atomicfile.Write(r.path(name), []byte(now.file))
		}
		if err != nil {
			return changed, err
		}
		changed = append(changed, name)
	}
	return changed, ctx.Err()
}

// outdated names the contracts whose files must change. Those that are gone come
// first: where case does not matter, a new one may have the file of an old one.
func (r *run) outdated() []string {
	var gone, changed []string
	for _, name := range r.Contracts {
		if now := r.current[name]; now == nil {
			gone = append(gone, name)
		} else if now.file != r.files[name].text {
			changed = append(changed, name)
		}
	}
	return append(gone, changed...)
}

// restore makes a contract's file what it was before the run.
func (r *run) restore(name string) error {
	if file, existed := r.files[name]; existed {
		return atomicfile.Write(file.path, []byte(file.saved))
	}
	return os.Remove(r.path(name))
}
