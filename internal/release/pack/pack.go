// Package pack is a dry run of publishing a module: it makes the zip that a
// proxy would, and builds from that alone.
package pack

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/release"
	"github.com/qualitygate/qualitygate/internal/release/tags"
	"github.com/qualitygate/qualitygate/internal/release/tree"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A dryRun is the check of one module.
type dryRun struct {
	*release.Result
	tree   *tree.Tree
	module *source.Module
}

// Check packs each module. The version is the one to be tagged, or "".
func Check(ctx context.Context, t *tree.Tree, modules []*source.Module, version string) (release.Result, []Archive, error) {
	var result release.Result
	var errs []error
	var archives []Archive
	var files int
	var size int64
	for _, m := range modules {
		d := &dryRun{&result, t, m}
		a := d.collect(ctx)
		errs = append(errs, a.errs...)
		errs = append(errs, d.checkCommit(ctx, version), d.checkTidy(ctx), d.checkInstall(ctx, a))
		result.Notes = append(result.Notes, a.listing())
		archives, files, size = append(archives, a), files+len(a.Files), size+a.Size
	}
	result.Detail = fmt.Sprintf("%s, %s", spelling.Count(files, "file"), formatSize(size))
	return result, archives, errors.Join(errs...)
}

// Fatal reports whether a finding says that nobody could download or build the
// module. No glob may drop such a one.
func Fatal(f finding.Finding) bool {
	return slices.Contains([]string{"file", "size", "build"}, f.Metric)
}

func (d *dryRun) file(rel string) finding.Place {
	return finding.Place{File: filepath.Join(d.module.Dir, rel)}
}

// directive gives the place of a line of go.mod.
func (d *dryRun) directive(line *modfile.Line) finding.Place {
	return finding.Place{File: d.file("go.mod").File, Line: line.Start.Line}
}

// checkCommit checks that the work tree is the commit that would get the tag.
func (d *dryRun) checkCommit(ctx context.Context, version string) error {
	history, err := tags.Read(ctx, d.module.Dir, d.module.Path)
	if err != nil {
		d.checkPath(version, nil)
		return err
	}

	d.checkPath(version, history.Versions)
	if history.Head == "" {
		d.Add(d.file("go.mod"), "dirty", "the repository has no commit to tag", "commit the module")
		return nil
	}

	tagged, err := history.Repo.Find(ctx, "refs/tags/"+history.Prefix+version)
	if err != nil {
		return err
	}
	if tagged != "" && tagged != history.Head {
		d.Add(d.directive(d.module.File.Module.Syntax), "version", history.Prefix+version+" is already the tag of another commit",
			"choose a later version: a proxy keeps the first that it saw")
	}

	changes, err := history.Repo.List(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--", ".")
	if err != nil {
		return err
	}

	for _, change := range changes {
		message := "the file has changes that are not committed"
		if change[0] == '?' {
			message = "git neither tracks nor ignores it"
		}
		d.Add(finding.Place{File: d.tree.Abs(change[3:])}, "dirty", message, "commit, ignore or remove it: a tag has only what is committed")
	}
	return nil
}

// checkPath checks the module's path against the version, or else to the latest tag.
func (d *dryRun) checkPath(version string, tagged []string) {
	at, path := d.directive(d.module.File.Module.Syntax), d.module.Path
	if err := module.CheckPath(path); err != nil {
		d.Add(at, "path", err.Error(), "name the module by where others can fetch it")
		return
	}

	prefix, suffix, _ := module.SplitPathVersion(path)
	if version == "" && len(tagged) > 0 && semver.Compare(semver.Major(tagged[len(tagged)-1]), module.PathMajorPrefix(suffix)) > 0 {
		version = tagged[len(tagged)-1]
	}
	if version == "" || module.CheckPathMajor(version, suffix) == nil {
		return
	}

	switch major := semver.Major(version); {
	case strings.HasPrefix(suffix, "."):
		prefix += "." + major
	case major != "v0" && major != "v1":
		prefix += "/" + major
	}
	d.Add(at, "version", fmt.Sprintf("%s needs the module path %s, and go.mod has %s", version, prefix, path), "change the path and its imports, or the version")
}

func (d *dryRun) checkTidy(ctx context.Context) error {
	out, err := gocmd.Module(d.module.Dir).Output(ctx, "mod", "tidy", "-diff")
	diffs := strings.Split(string(out), "\n+++ tidy/")[1:]
	if len(diffs) == 0 {
		return err // with a diff, the exit status only says that there is one
	}

	for _, diff := range diffs {
		name, hunks, _ := strings.Cut(diff, "\n")
		if hunks, _, _ = strings.Cut(hunks, "\ndiff "); side(hunks, "-") != side(hunks, "+") {
			d.Add(d.file(name), "tidy", name+" is not tidy", "run `go mod tidy`")
		}
	}
	return nil
}

// side gives one side of a unified diff without carriage returns, which git
// adds to a checkout on Windows.
func side(hunks, sign string) string {
	var text strings.Builder
	for line := range strings.Lines(hunks) {
		if line[:1] == sign || line[0] == ' ' {
			text.WriteString(strings.TrimRight(line[1:], "\r\n") + "\n")
		}
	}
	return text.String()
}
