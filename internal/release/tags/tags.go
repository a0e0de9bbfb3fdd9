// Package tags finds the releases that a module has had.
package tags

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/mod/semver"

	"github.com/qualitygate/qualitygate/internal/sys/git"
)

// A History is the versions of one module.
type History struct {
	// Repo is seen from the module's directory.
	Repo *git.Repo
	// Head is the commit that would be tagged, or "" before the first.
	Head string
	// Prefix comes before a version in its tag: "" or "a/b/".
	Prefix string
	// Versions are those tagged at or before Head, the latest last.
	Versions []string
}

// Read lists the versions of the module in dir.
func Read(ctx context.Context, dir, modulePath string) (*History, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	h := &History{Repo: repo, Prefix: repo.TagPrefix(modulePath)}
	if h.Head, err = repo.Find(ctx, "HEAD"); h.Head == "" { // as before the first commit
		return h, err
	}
	h.Versions, err = repo.Versions(ctx, h.Head, h.Prefix)
	return h, err
}

// Valid reports whether the go command takes a tag of this name as a version.
func Valid(version string) bool { return version != "" && semver.Canonical(version) == version }

// Last gives the tag that a release of next follows, or "" for the first release.
// That is never next itself, which CI may see already tagged. A prerelease
// promises nothing, so it counts only where there is no other.
func (h *History) Last(next string) (string, error) {
	earlier := slices.DeleteFunc(slices.Clone(h.Versions), func(v string) bool { return v == next })
	if final := slices.DeleteFunc(slices.Clone(earlier), func(v string) bool { return semver.Prerelease(v) != "" }); len(final) > 0 {
		earlier = final
	}
	switch {
	case len(earlier) > 0:
		return h.Prefix + earlier[len(earlier)-1], nil
	case h.Repo.Shallow:
		return "", errors.New("this shallow clone cannot tell what the last release was: run `git fetch --unshallow --tags`, or check out with `fetch-depth: 0`")
	}
	return "", nil
}
