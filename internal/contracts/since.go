package contracts

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/contracts/change"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/git"
)

// Since is how the contracts have changed since a git ref, and what a release
// then needs.
type Since struct {
	Ref    string `json:"ref"`
	Commit string `json:"commit"`
	// Changes do not fail a check: the snapshots have accepted them.
	Changes []finding.Finding `json:"changes"`
	// Bump is the least that the changes need: "major", "minor" or "patch". It is
	// "unknown" if that depends on changes that nobody has classed.
	Bump string `json:"bump"`
	// Version is the latest that is tagged at or before the ref, and Next the least
	// that may follow it. They are "" without such a tag, and Next is if Bump is unknown.
	Version string `json:"version"`
	Next    string `json:"next"`
	// NextModule is the module path that Next needs, if go.mod does not have it yet.
	NextModule string `json:"nextModule"`
	// ChangelogStale says that a contract has changed and the changelog has not.
	ChangelogStale bool `json:"changelogStale"`

	// least and enough are the next version if the changes that nobody has classed
	// are harmless, and if they break. unclassified names their contracts.
	least, enough string
	unclassified  []string
}

// history has the snapshots at a ref.
type history struct {
	repo   *git.Repo
	commit string
	files  map[string]stored
	// adopted is false if the ref has no snapshots at all.
	adopted bool
}

func (r *run) readHistory(ctx context.Context) (*history, error) {
	repo, err := git.Open(ctx, r.Set.Root)
	if err != nil {
		return nil, err
	}
	commit, err := repo.Commit(ctx, r.Request.Since)
	if err != nil {
		return nil, err
	}
	dir := source.Rel(r.Set.Root, r.dir)
	paths, err := repo.Files(ctx, commit, dir)
	if err != nil {
		return nil, err
	}

	h := &history{repo: repo, commit: commit, files: map[string]stored{}}
	for _, p := range paths {
		name := nameOf(path.Base(p))
		if name == "" || path.Dir(p) != dir {
			continue
		}
		data, _, err := repo.Read(ctx, commit, p)
		if err != nil {
			return nil, err
		}
		h.files[name] = newStored(r.path(name), data)
	}
	h.adopted = slices.ContainsFunc(slices.Collect(maps.Values(h.files)), stored.isSnapshot)
	if h.files[apiName].isSnapshot() || !r.chosen(apiName) {
		return h, nil
	}
	if err := r.readAPIAt(ctx, h); err != nil {
		return nil, fmt.Errorf("%s has no snapshot of the Go API, and its source does not give one: %w", r.Request.Since, err)
	}
	return h, nil
}

func (r *run) since(ctx context.Context, h *history) (*Since, error) {
	s := &Since{Ref: r.Request.Since, Commit: h.commit, Changes: []finding.Finding{}}
	for _, name := range r.candidates(h.files) {
		if !r.chosen(name) {
			continue
		}
		changes, err := r.changesSince(ctx, h, name)
		if err != nil {
			return nil, fmt.Errorf("at %s, %w", s.Ref, err)
		}
		s.Changes = append(s.Changes, changes...)
		if r.unclassifiedIn(name) == "" && has(changes, change.Unclassified) {
			s.unclassified = append(s.unclassified, name)
		}
	}
	finding.Sort(s.Changes)

	version, err := h.version(ctx, s.Ref, r.rootModule())
	if err != nil {
		return nil, err
	}
	s.decide(version, r.rootModule())
	if version == "" && s.Bump == minor && has(s.Changes, change.Breaking) {
		r.warn("no version is tagged at or before %s, so the module is taken to be at v0, where a minor version may break", s.Ref)
	}

	if r.Options.Changelog != "" && len(s.Changes) > 0 {
		s.ChangelogStale, err = h.unchanged(ctx, r.Options.Changelog)
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (r *run) changesSince(ctx context.Context, h *history, name string) ([]finding.Finding, error) {
	file, existed := h.files[name]
	now := r.current[name]
	switch {
	case now == nil && !file.isSnapshot():
		return nil, nil
	case !existed && !h.adopted && name != apiName:
		// The command may well have been there, with other output.
		return []finding.Finding{r.whole(name, r.classOf(name, finding.Finding{Change: change.Unclassified}), "had no snapshot then, so its output may have changed")}, nil
	case !existed:
		return []finding.Finding{r.whole(name, change.Compatible, "the contract is new")}, nil
	case now == nil:
		return []finding.Finding{r.whole(name, change.Breaking, "the contract is gone")}, nil
	}
	return r.changes(ctx, name, file, now)
}

// rootModule gives the path of the module that the root's tags version, or "".
func (r *run) rootModule() string {
	modules := r.Set.Modules()
	if i := slices.IndexFunc(modules, func(m *source.Module) bool { return m.Dir == r.Set.Root }); i >= 0 {
		return modules[i].Path
	}
	return ""
}

// unchanged reports whether a file has gained nothing since the ref.
func (h *history) unchanged(ctx context.Context, name string) (bool, error) {
	file := filepath.Join(h.repo.Dir, name)
	now, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return false, finding.Problemf(file, 0, "%v", errors.Unwrap(err))
	}
	if strings.TrimSpace(unixText(string(now))) == "" {
		return true, nil
	}

	// Of a symbolic link git has only where it leads.
	before, _, err := h.repo.Read(ctx, h.commit, source.Rel(source.Resolved(h.repo.Dir), source.Resolved(file)))
	if err != nil {
		return false, err
	}
	return slices.Equal(strings.Fields(unixText(string(now))), strings.Fields(unixText(string(before)))), nil
}
