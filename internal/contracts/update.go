package contracts

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/qualitygate/qualitygate/internal/atomicfile"
	"github.com/qualitygate/qualitygate/internal/contracts/change"
	"github.com/qualitygate/qualitygate/internal/contracts/jsondiff"
)

// Update rewrites the snapshots, and removes those of contracts that are gone.
// If it fails or ctx ends, no snapshot has changed.
func Update(ctx context.Context, req Request) (*Result, error) {
	r, err := start(req)
	if err != nil {
		return r.Result, err
	}
	err = r.takeAll(ctx)
	for _, name := range r.Contracts {
		if file, exists := r.files[name]; exists {
			err = errors.Join(err, file.replaceable())
		}
		err = errors.Join(err, r.repeatable(ctx, name))
	}
	if err != nil {
		return r.Result, err
	}
	for _, name := range r.Contracts {
		if _, exists := r.files[name]; exists && r.current[name] != nil {
			_ = r.compareWithFile(ctx, name) // a damaged snapshot is replaced without saying what changed
		}
	}
	if err := r.commit(ctx); err != nil {
		return &Result{Warnings: r.Warnings}, err
	}
	return r.Result, nil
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
func (r *run) commit(ctx context.Context) error {
	var undo []func() error
	var err error
	for _, name := range r.Contracts {
		path, now := r.path(name), r.current[name]
		if now != nil && now.String() == r.files[name].text {
			continue
		}
		restore := restorer(path)
		if now == nil {
			err, r.Removed = os.Remove(path), append(r.Removed, path)
		} else {
			err, r.Written = atomicfile.Write(path, []byte(now.String())), append(r.Written, path)
		}
		if err != nil {
			break
		}
		undo = append(undo, restore)
	}
	if err = errors.Join(err, ctx.Err()); err != nil {
		for _, restore := range undo {
			err = errors.Join(err, restore())
		}
	}
	return err
}

// restorer gives a function that makes a file what it is now.
func restorer(path string) func() error {
	before, missing := os.ReadFile(path)
	if missing != nil {
		return func() error { return os.Remove(path) }
	}
	return func() error { return atomicfile.Write(path, before) }
}
