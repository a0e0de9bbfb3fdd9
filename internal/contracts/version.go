package contracts

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/qualitygate/qualitygate/internal/contracts/change"
	"github.com/qualitygate/qualitygate/internal/finding"
)

// version gives the ref if it is a version's tag, or else the latest such tag before it.
func (h *history) version(ctx context.Context, ref, modulePath string) (string, error) {
	prefix := h.repo.TagPrefix(modulePath)
	versions, err := h.repo.Versions(ctx, h.commit, prefix)
	latest := ""
	for _, latest = range versions {
		if prefix+latest == strings.TrimPrefix(ref, "refs/tags/") {
			break
		}
	}
	return latest, err
}

func (s *Since) has(class string) bool {
	return slices.ContainsFunc(s.Changes, func(f finding.Finding) bool { return f.Change == class })
}

// decide sets the bump by Go's rules: v0 may break in a minor version, and from
// v2 on the major version is part of the module's path.
func (s *Since) decide(modulePath string) {
	prefix, suffix, _ := module.SplitPathVersion(modulePath)
	inPath := module.PathMajorPrefix(suffix)
	base := cmp.Or(s.Version, semver.Canonical(cmp.Or(inPath, "v0")))
	moved := semver.Compare(inPath, semver.Major(base)) > 0
	switch {
	case moved || s.has(change.Breaking) && semver.Major(base) != "v0":
		s.Bump = "major"
	case s.has(change.Breaking) || s.has(change.Compatible):
		s.Bump = "minor"
	default:
		s.Bump = "patch"
	}
	switch {
	case s.Version == "":
	case moved:
		s.Next = semver.Canonical(inPath)
	default:
		s.Next = next(s.Version, s.Bump)
		if major := semver.Major(s.Next); modulePath != "" && major != semver.Major(s.Version) {
			s.NextModule = prefix + cmp.Or(suffix, "/")[:1] + major // gopkg.in has a dot
		}
	}
}

// next gives the least version after a bump. A prerelease is followed by its
// release, if that is a large enough step already.
func next(version, bump string) string {
	var major, minor, patch int
	_, _ = fmt.Sscanf(version, "v%d.%d.%d", &major, &minor, &patch) // it is canonical
	released := semver.Prerelease(version) == ""
	switch {
	case bump == "major" && (released || minor+patch > 0):
		major, minor, patch = major+1, 0, 0
	case bump == "minor" && (released || patch > 0):
		minor, patch = minor+1, 0
	case bump == "patch" && released:
		patch++
	}
	return fmt.Sprintf("v%d.%d.%d", major, minor, patch)
}
