package git

import (
	"context"
	"io"
	"strings"
)

// Clone makes a repository in the empty directory dir, with commit checked out.
// r.Dir must be the top of the work tree.
func (r *Repo) Clone(ctx context.Context, commit, dir string) error {
	if err := r.fetchMissing(ctx, commit); err != nil {
		return err
	}

	steps := [][]string{{"clone", "--quiet", "--no-checkout", "--origin=origin", "--", r.Dir, "."}}
	switch {
	case r.Shallow && r.partial(ctx):
		// It could not send the files of any other commit.
		steps = [][]string{{"init", "--quiet"}, {"fetch", "--quiet", "--depth=1", "--", r.Dir, commit}}
	case r.Shallow:
		// A clone of it gets only what its branches and tags reach, and not origin/x.
		steps = append(steps, []string{"fetch", "--quiet", "--update-shallow", "origin", commit})
	}
	// git checkout would exit with 0 when it cannot read a file of the commit.
	steps = append(steps, []string{"update-ref", "--no-deref", "HEAD", commit}, []string{"reset", "--quiet", "--hard"})

	clone := &Repo{Dir: dir}
	for _, args := range steps {
		if _, err := clone.Output(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

// partial reports whether the repository was cloned with --filter.
func (r *Repo) partial(ctx context.Context) bool {
	_, err := r.Output(ctx, "config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`)
	return err == nil // it fails if there is no such key
}

// fetchMissing gets, in one request, the files of a commit that a partial clone
// lacks. git would otherwise connect once for each.
func (r *Repo) fetchMissing(ctx context.Context, commit string) error {
	if !r.partial(ctx) {
		return nil
	}

	// To name the tree fetches it and its subtrees, where those were left out too.
	objects, err := r.Output(ctx, "rev-parse", "--verify", commit+"^{tree}")
	if err != nil {
		return err
	}
	objects, err = r.Output(ctx, "rev-list", "--objects", "--missing=print", strings.TrimSpace(string(objects)))
	if err != nil {
		return err
	}
	var missing strings.Builder
	for line := range strings.Lines(string(objects)) {
		if hash, ok := strings.CutPrefix(line, "?"); ok {
			missing.WriteString(hash)
		}
	}

	// pack-objects fetches all that it lacks at once, from whichever remote promised it.
	return r.run(ctx, strings.NewReader(missing.String()), io.Discard, "pack-objects", "--quiet", "--stdout", "--window=0")
}
