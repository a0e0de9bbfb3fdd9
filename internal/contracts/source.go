package contracts

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding/since"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/git"
)

// readAPIAt gives a history the snapshot that the source of its commit would have had.
func (r *run) readAPIAt(ctx context.Context, h *history) error {
	r.Progress.Set("copying %s", r.Request.Since)
	repo, err := git.Open(ctx, r.Set.Dir)
	if err != nil {
		return err
	}
	tree, err := since.OpenAt(ctx, r.Set, repo, r.Request.Since, h.commit)
	if err != nil {
		return err
	}
	defer tree.Close()

	root := tree.BasePath(r.Set.Root)
	s, err := r.apiIn(ctx, root)
	if err != nil {
		return errors.New(strings.ReplaceAll(err.Error(), root+string(filepath.Separator), ""))
	}
	if s != nil {
		h.files[apiName] = newStored(r.path(apiName), []byte(s.file))
	}
	return nil
}

// apiIn takes the Go API of a copy of the project. It gives nil if there is none.
func (r *run) apiIn(ctx context.Context, root string) (*snapshot, error) {
	if !source.Exists(filepath.Join(root, "go.mod")) && source.Exists(filepath.Join(r.Set.Root, "go.mod")) {
		return nil, errors.New("it has no go.mod")
	}
	set, err := source.Open(source.Request{Dir: root, AllModules: r.AllModules})
	if _, empty := errors.AsType[source.NoMatch](err); empty {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}

	past := &run{Request: r.Request, Result: &Result{}}
	past.Set = set
	return past.take(ctx, apiName)
}
