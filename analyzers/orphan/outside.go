package orphan

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// outsideUsers gives the files of the repository's other modules that may use
// a package with findings.
func outsideUsers(project *source.Project, found map[*source.Package][]finding.Finding) []*source.File {
	suspects := slices.DeleteFunc(slices.Collect(maps.Keys(found)), func(pkg *source.Package) bool { return pkg.Name() == "main" })
	if len(suspects) == 0 {
		return nil
	}

	var files []*source.File
	for _, dir := range otherModules(project) {
		m, err := project.ReadModule(dir)
		if err != nil {
			continue // what the go command cannot load imports nothing
		}
		for _, pkg := range m.Packages {
			if slices.ContainsFunc(suspects, func(suspect *source.Package) bool { return mayImport(pkg.ImportPath, suspect.ImportPath) }) {
				files = append(files, pkg.Files...)
			}
		}
	}

	files = parallel.Map(files, func(file *source.File) *source.File {
		// Searching the text costs far less than parsing it.
		text, _ := source.Read(file.Path)
		if !slices.ContainsFunc(project.Modules, func(m *source.Module) bool { return m.Path == "std" || bytes.Contains(text, []byte(m.Path)) }) {
			return nil
		}
		return file
	})
	return slices.DeleteFunc(files, func(file *source.File) bool { return file == nil })
}

func otherModules(project *source.Project) []string {
	dirs := project.Nested()
	if top := source.Repository(project.Dir); top != "" {
		dirs = append(dirs, source.ModulesBelow(top)...)
	}
	slices.Sort(dirs)
	return slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool {
		return slices.ContainsFunc(project.Modules, func(m *source.Module) bool { return m.Dir == dir })
	})
}

// mayImport applies the go command's rule for internal packages.
func mayImport(importer, path string) bool {
	i := strings.LastIndex(path+"/", "/internal/")
	return i < 0 || strings.HasPrefix(importer+"/", path[:i+1])
}
