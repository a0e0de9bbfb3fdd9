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

// The steps from one version to the next.
const (
	major = "major"
	minor = "minor"
	patch = "patch"

	// UnknownBump depends on changes that nobody has classed.
	UnknownBump = "unknown"
)

// version gives the ref if it is a version's tag, or else the latest such tag before it.
func (h *history) version(ctx context.Context, ref, modulePath string) (string, error) {
	prefix := h.repo.TagPrefix(modulePath)
	versions, err := h.repo.Versions(ctx, h.commit, prefix)
	if err != nil {
		return "", err
	}

	latest := ""
	for _, latest = range versions {
		if prefix+latest == strings.TrimPrefix(ref, "refs/tags/") {
			break
		}
	}
	return latest, nil
}

func has(changes []finding.Finding, class string) bool {
	return slices.ContainsFunc(changes, func(f finding.Finding) bool { return f.Change == class })
}

// decide sets the version that follows. Changes that nobody has classed leave it
// unknown, unless the others need a step that allows a break anyway.
func (s *Since) decide(version, modulePath string) {
	least := stepFrom(version, modulePath, has(s.Changes, change.Breaking), has(s.Changes, change.Compatible))
	enough := least
	if s.unclassified != nil {
		enough = stepFrom(version, modulePath, true, true)
	}

	s.Version, s.least, s.enough = version, least.next, enough.next
	if cmp.Or(least.next, least.bump) != cmp.Or(enough.next, enough.bump) {
		s.Bump = UnknownBump
		return
	}
	s.Bump, s.Next, s.NextModule = enough.bump, enough.next, enough.module
}

// A step leads to the next version, which is "" if there is none before it.
type step struct{ bump, next, module string }

// stepFrom follows Go's rules: v0 may break in a minor version, and from v2 on
// the major version is part of the module's path.
func stepFrom(version, modulePath string, breaks, adds bool) step {
	prefix, suffix, _ := module.SplitPathVersion(modulePath)
	inPath := module.PathMajorPrefix(suffix)
	base := cmp.Or(version, semver.Canonical(cmp.Or(inPath, "v0")))
	if semver.Compare(inPath, semver.Major(base)) > 0 {
		return step{bump: major, next: semver.Canonical(inPath)} // the path has moved on already
	}

	s := step{bump: patch}
	switch {
	case breaks && semver.Major(base) != "v0":
		s.bump = major
	case breaks || adds:
		s.bump = minor
	}
	if version == "" {
		return s
	}

	s.next = next(version, s.bump)
	if modulePath != "" && semver.Major(s.next) != semver.Major(version) {
		s.module = prefix + cmp.Or(suffix, "/")[:1] + semver.Major(s.next) // gopkg.in has a dot
	}
	return s
}

// Least gives the least version that may follow, for all that is known, or "" without a tag.
func (s *Since) Least() string { return s.least }

// Allows reports whether version is a large enough step. It is an error if that
// depends on changes that nobody has classed. Without a version, it asks only
// whether the bump is known.
func (s *Since) Allows(version string) (bool, error) {
	if version != "" && s.Version == "" {
		return false, fmt.Errorf("no version is tagged at or before %s, so --version cannot be checked: leave out --since", s.Ref)
	}

	// A prerelease may come before the version that is needed.
	release := strings.TrimSuffix(version, semver.Prerelease(version))
	switch {
	case version != "" && semver.Compare(release, s.least) < 0:
		return false, nil
	case s.Bump != UnknownBump, version != "" && semver.Compare(release, s.enough) >= 0:
		return true, nil
	}
	return false, fmt.Errorf("cannot tell which version may follow %s, since nothing says whether the changes to %s break users: "+
		"pass --unclassified with breaking, compatible or patch, or set contracts.commands.NAME.unclassified", s.Ref, strings.Join(s.unclassified, ", "))
}

// next gives the least version after a bump. A prerelease is followed by its
// release, if that is a large enough step already.
func next(version, bump string) string {
	var x, y, z int
	_, _ = fmt.Sscanf(version, "v%d.%d.%d", &x, &y, &z) // it is canonical
	released := semver.Prerelease(version) == ""

	switch {
	case bump == major && (released || y+z > 0):
		x, y, z = x+1, 0, 0
	case bump == minor && (released || z > 0):
		y, z = y+1, 0
	case bump == patch && released:
		z++
	}
	return fmt.Sprintf("v%d.%d.%d", x, y, z)
}
