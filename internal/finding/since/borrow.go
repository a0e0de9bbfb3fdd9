package since

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/qualitygate/qualitygate/internal/source"
)

// A commit alone may not build. What git does not hold, the copy of the merge
// base borrows from the work tree.

// CopyToBase puts a file of the work tree into the copy of the merge base.
func (c *Change) CopyToBase(file string) error {
	data, err := source.Read(file)
	if err != nil {
		return err
	}
	return c.put(file, data)
}

func (c *Change) put(file string, data []byte) error {
	name := c.name(file)
	_ = c.tree.Remove(name) // a link would be followed
	if err := c.tree.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	return c.tree.WriteFile(name, data, 0o666)
}

// copyIgnored copies what git is told to ignore and a build may need: generated
// Go files, and go.work. A module that is ignored as a whole has no past.
func (c *Change) copyIgnored(ctx context.Context) error {
	ignored, err := c.ignoredFiles(ctx)
	if err != nil {
		return err
	}

	var paths []string
	for _, project := range c.set.Projects {
		if project.Work != "" && ignored(project.Work) {
			paths = append(paths, project.Work)
		}
	}
	for _, f := range c.files() {
		if ignored(f.Path) && !ignored(filepath.Join(f.Package.Module.Dir, "go.mod")) {
			paths = append(paths, f.Path)
		}
	}

	for _, file := range paths {
		if err := c.CopyToBase(file); err != nil {
			return err
		}
	}
	return nil
}

// ignoredFiles returns a function that reports whether git ignores a file of the work tree.
func (c *Change) ignoredFiles(ctx context.Context) (func(file string) bool, error) {
	top := source.Rel(c.BasePath(c.set.Dir), c.tree.Name())
	names, err := c.repo.List(ctx, "-C", top, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return nil, err
	}

	listed := map[string]bool{}
	for _, name := range names {
		listed[strings.TrimSuffix(name, "/")] = true
	}
	return func(file string) bool {
		name := c.name(file)
		for !listed[name] && path.Dir(name) != name {
			name = path.Dir(name)
		}
		return listed[name]
	}, nil
}

// redirectModules corrects the directories in the copy's go.work and go.mod
// files, which were written for the work tree.
func (c *Change) redirectModules() error {
	for _, project := range c.set.Projects {
		if source.Exists(filepath.Join(project.Dir, "vendor", "modules.txt")) {
			continue // the go command reads those copies, and checks the files against their list
		}

		if project.Work != "" {
			if err := c.redirectWork(project.Work); err != nil {
				return err
			}
		}
		for _, m := range project.Modules {
			if err := c.redirectMod(filepath.Join(m.Dir, "go.mod")); err != nil {
				return err
			}
		}
	}
	return nil
}

// redirectWork also drops the members that the repository did not have yet.
func (c *Change) redirectWork(file string) error {
	data, err := c.tree.ReadFile(c.name(file))
	if err != nil {
		return nil // the merge base had no workspace
	}
	work, err := modfile.ParseWork(file, data, nil)
	if err != nil {
		return nil // for the gate to report
	}

	changed := c.redirectAll(file, work.Replace)
	for _, use := range work.Use {
		changed = c.redirect(file, use.Path, use.Syntax) || changed
		if dir := resolve(file, use.Path); c.holds(dir) && !c.hadModule(dir) {
			use.Syntax.Token = nil
		}
	}
	return c.rewrite(file, work.Syntax, changed)
}

func (c *Change) redirectMod(file string) error {
	data, err := c.tree.ReadFile(c.name(file))
	if err != nil {
		return nil // the module is new
	}
	mod, err := modfile.Parse(file, data, nil)
	if err != nil {
		return nil // for the gate to report
	}
	return c.rewrite(file, mod.Syntax, c.redirectAll(file, mod.Replace))
}

// rewrite leaves an unchanged file as it is, so that the cache knows it.
func (c *Change) rewrite(file string, syntax *modfile.FileSyntax, changed bool) error {
	if !changed {
		return nil
	}
	syntax.Cleanup()
	return c.put(file, modfile.Format(syntax))
}

func (c *Change) redirectAll(file string, replacements []*modfile.Replace) (changed bool) {
	for _, r := range replacements {
		changed = r.New.Version == "" && c.redirect(file, r.New.Path, r.Syntax) || changed
	}
	return changed
}

// redirect has a line that ends in a directory lead to the module that the merge
// base had there, or else to today's.
func (c *Change) redirect(file, written string, line *modfile.Line) (changed bool) {
	dir := resolve(file, written)
	if c.hadModule(dir) {
		if !filepath.IsAbs(written) {
			return false
		}
		dir = c.BasePath(dir)
	}
	line.Token[len(line.Token)-1] = modfile.AutoQuote(dir)
	return true
}

func (c *Change) hadModule(dir string) bool {
	return c.holds(dir) && source.Exists(filepath.Join(c.BasePath(dir), "go.mod"))
}

// resolve gives the directory that a file names.
func resolve(file, dir string) string {
	return source.Abs(filepath.Dir(file), dir)
}
