package pack

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/git"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
	"github.com/qualitygate/qualitygate/internal/sys/scratch"
)

// checkInstall asks whether others can use the module: they get its zip, and
// none of its replace and exclude directives.
func (d *dryRun) checkInstall(ctx context.Context, a Archive) error {
	d.checkDirectives()
	switch {
	case a.refused:
		return nil
	case !a.has("go.mod"):
		d.Add(d.file("go.mod"), "build", "go.mod is not in the zip", "commit it, as a regular file")
		return nil
	}
	temp, err := scratch.New()
	if err != nil {
		return err
	}
	defer temp.Close()

	dir, err := a.unpack(temp.Path)
	if err != nil {
		return err
	}
	if err := d.download(ctx, dir); err != nil {
		return d.blameReplacements(err)
	}
	return d.checkBuild(ctx, a, dir)
}

// checkBuild builds the module that is unpacked in dir.
func (d *dryRun) checkBuild(ctx context.Context, a Archive, dir string) error {
	_, err := gocmd.Module(dir).Output(ctx, "build", "-mod=mod", "-buildvcs=false", "-o", os.DevNull, "./...")
	failure, failed := errors.AsType[*gocmd.Failure](err)
	if failed {
		// A go command that can build nothing, as without a cache, says nothing about the zip.
		_, err = gocmd.Module(filepath.Dir(dir)).Output(ctx, "build", "unsafe")
	}
	if err != nil {
		return err
	}

	unshipped, err := d.unshipped(ctx, a)
	if failed {
		// The files only explain the failure, which is a finding with or without them.
		d.reportBuild(strings.ReplaceAll(failure.Stderr, dir+string(filepath.Separator), ""), unshipped)
		return nil
	}
	for _, file := range unshipped {
		d.Add(file.Place, "unshipped", "the file is built into its package here, and "+file.Message, unshippedRemedy)
	}
	return err
}

// checkDirectives finds what keeps `go install` from working. That refuses any
// replace or exclude, so a module with no command may have them.
func (d *dryRun) checkDirectives() {
	file := d.module.File
	if len(file.Replace)+len(file.Exclude) == 0 {
		return
	}
	i := slices.IndexFunc(d.module.Packages, func(p *source.Package) bool {
		return p.Name() == "main" && !slices.Contains(strings.Split(p.ImportPath, "/"), "internal") &&
			slices.ContainsFunc(p.Files, func(f *source.File) bool { return !f.Test && !f.Standalone() })
	})
	if i < 0 {
		d.Warnings = append(d.Warnings, d.module.Path+" has replace or exclude directives, which do not apply for those who import it")
		return
	}

	breaks := " breaks `go install " + d.module.Packages[i].ImportPath + "@latest`"
	for _, r := range file.Replace {
		d.Add(d.directive(r.Syntax), "replace", "the replace of "+r.Old.Path+breaks, "require a published version, and keep the replacement in go.work")
	}

	for _, e := range file.Exclude {
		d.Add(d.directive(e.Syntax), "replace", "the exclude of "+e.Mod.Path+breaks, "require a later version instead")
	}
}

// download gives the copy in dir the go.mod that holds for others, and fetches
// what it requires, so that a missing network is not taken for a broken build.
func (d *dryRun) download(ctx context.Context, dir string) error {
	edit := []string{"mod", "edit", "-fmt"}
	for _, r := range d.module.File.Replace {
		edit = append(edit, "-dropreplace="+r.Old.String())
	}
	for _, e := range d.module.File.Exclude {
		edit = append(edit, "-dropexclude="+e.Mod.String())
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		_ = os.Chmod(filepath.Join(dir, name), 0o600) // unpacked files are read-only, and there may be no go.sum
	}

	if _, err := gocmd.Module(dir).Output(ctx, edit...); err != nil {
		return err
	}
	_, err := gocmd.Module(dir).Output(ctx, "mod", "download")
	return err
}

// blameReplacements turns the failure to fetch a replaced module into a finding.
func (d *dryRun) blameReplacements(err error) error {
	i := slices.IndexFunc(d.module.File.Replace, func(r *modfile.Replace) bool { return strings.Contains(err.Error(), r.Old.Path+"@") })
	if i < 0 {
		return err
	}
	r := d.module.File.Replace[i]
	d.Add(d.directive(r.Syntax), "build", r.Old.Path+" cannot be fetched without this replace, which does not apply for others", "require a published version")
	return nil
}

const unshippedRemedy = "a module zip has only the regular files that git itself stores: commit what is ignored, and copy what is linked"

// unshipped lists the files that a build here uses and the zip lacks.
func (d *dryRun) unshipped(ctx context.Context, a Archive) ([]finding.Related, error) {
	goCommand := gocmd.Module(d.module.Dir)
	settings, err := goCommand.Settings(ctx, "GOFLAGS")
	if err != nil {
		return nil, err
	}
	packages, err := gocmd.List[struct {
		ImportPath                    string
		GoFiles, CgoFiles, EmbedFiles []string
	}](ctx, goCommand, append(settings.Readonly(), "-e", "-find", "-json=ImportPath,GoFiles,CgoFiles,EmbedFiles", "./...")...)
	if err != nil {
		return nil, err
	}
	pointers, err := (&git.Repo{Dir: d.module.Dir}).InLFS(ctx)
	if err != nil {
		return nil, err
	}

	var left []finding.Related
	for _, p := range packages {
		dir := strings.TrimPrefix(p.ImportPath+"/", d.module.Path+"/")
		// A package of which nothing ships is not the module's, like one in node_modules.
		if !slices.ContainsFunc(slices.Concat(p.GoFiles, p.CgoFiles), func(name string) bool { return a.has(dir + name) }) {
			continue
		}
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.EmbedFiles) {
			switch {
			case !a.has(dir + name):
				left = append(left, finding.Related{Place: d.file(dir + name), Message: "is not in the zip"})
			case slices.Contains(pointers, dir+name):
				left = append(left, finding.Related{Place: d.file(dir + name), Message: "is in the zip as a pointer of Git LFS"})
			}
		}
	}
	return left, nil
}

var buildError = regexp.MustCompile(`(?m)^(\S[^:\n]*\.go):(\d+):(\d+): (.*)`)

// reportBuild places the go command's errors in the work tree.
func (d *dryRun) reportBuild(output string, left []finding.Related) {
	first := len(d.Findings)
	for _, m := range buildError.FindAllStringSubmatch(output, -1) {
		if at := d.file(m[1]); filepath.IsLocal(m[1]) {
			at.Line, _ = strconv.Atoi(m[2])
			at.Column, _ = strconv.Atoi(m[3])
			d.Add(at, "build", "the module does not build from its zip: "+strings.TrimSpace(m[4]), unshippedRemedy)
		}
	}

	if len(d.Findings) == first {
		d.Add(d.file("go.mod"), "build", "the module does not build from its zip: "+strings.Join(strings.Fields(output), " "), unshippedRemedy)
	}
	d.Findings[first].Related = left
}
