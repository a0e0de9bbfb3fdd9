package git

import (
	"context"
	"path"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// TagPrefix gives what comes before a version in the tags of the Go module in
// r.Dir: "" or "a/b/". A directory that is named for the major version is no part of it.
func (r *Repo) TagPrefix(modulePath string) string {
	if _, major, _ := module.SplitPathVersion(modulePath); major == "/"+path.Base(r.Prefix) {
		return strings.TrimSuffix(r.Prefix, major[1:]+"/")
	}
	return r.Prefix
}

// Versions lists those that are tagged with the prefix at or before a commit, as
// the go command takes them, the latest last.
func (r *Repo) Versions(ctx context.Context, commit, prefix string) ([]string, error) {
	out, err := r.Output(ctx, "tag", "--no-column", "--merged", commit)
	if err != nil {
		return nil, err
	}

	var versions []string
	for tag := range strings.FieldsSeq(string(out)) {
		if version, ok := strings.CutPrefix(tag, prefix); ok && semver.Canonical(version) == version {
			versions = append(versions, version)
		}
	}
	semver.Sort(versions)
	return versions, nil
}
