// Package goapi records the exported API of Go packages as sorted lines of text,
// and classes the differences between two such records.
package goapi

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/contracts/typeload"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// An API is what other modules can use, on each of some platforms.
type API struct {
	// modules are keyed by path.
	modules   map[string]goLine
	platforms map[string]facts
	// file is the snapshot that it was read from.
	file string
	// format1 says that the snapshot lacks the go lines, and the kinds of fact that came later.
	format1 bool
	// outside is set for an API that was taken from source.
	outside map[string]*outside
}

// Take reads the API of the set's packages. It gives nil if no other module can
// import any of them. The cache, which may be nil, keeps the types of dependencies.
func Take(ctx context.Context, set *source.Set, platforms, tags []string, store *cache.Cache) (*API, error) {
	api := &API{modules: map[string]goLine{}, platforms: map[string]facts{}, outside: map[string]*outside{}}
	var requests []typeload.Request
	for _, project := range set.Projects {
		req := typeload.Request{Project: project, Own: set.SelectedIn(project), Tags: tags, Cache: store}
		for i, importable := range parallel.Map(req.Own, mayBeImported) {
			if pkg := req.Own[i]; importable {
				req.Roots = append(req.Roots, pkg.ImportPath)
				api.modules[pkg.Module.Path] = goLineOf(pkg.Module)
			}
		}
		if req.Roots != nil {
			requests = append(requests, req)
		}
	}
	if requests == nil {
		return nil, nil
	}

	for _, platform := range platforms {
		all, outside := facts{}, &outside{known: map[string]*types.Package{}}
		api.platforms[platform], api.outside[platform] = all, outside
		for _, req := range requests {
			req.Platform = platform
			build, err := typeload.Load(ctx, req)
			if err != nil {
				return nil, errors.Join(err, fmt.Errorf("the Go API is unknown, since the code could not be type-checked for %s", platform))
			}
			record(all, set.Fset, build.Own, req.Roots)
			outside.builds = append(outside.builds, build)
		}
	}
	return api, nil
}

// mayBeImported is Package.Importable without the cost of parsing the tests.
func mayBeImported(pkg *source.Package) bool {
	built := *pkg
	built.Files = slices.DeleteFunc(slices.Clone(pkg.Files), func(f *source.File) bool { return f.Test })
	return built.Importable()
}

// Packages counts the importable packages.
func (a *API) Packages() int {
	paths := map[string]bool{}
	for _, all := range a.platforms {
		for k := range all {
			if k.space == isPackage {
				paths[k.pkg] = true
			}
		}
	}
	return len(paths)
}

// String gives the lines of the snapshot. A fact that does not hold on every
// platform has a line for each on which it does.
func (a *API) String() string { return a.text(a.format1) }

func (a *API) text(format1 bool) string {
	var lines []string
	for path, line := range a.modules {
		if !format1 {
			path += ", go " + line.version
		}
		lines = append(lines, "module "+path)
	}

	holds := map[fact][]string{}
	for platform, all := range a.platforms {
		lines = append(lines, "platform "+platform)
		for _, f := range all {
			if !format1 || f.inFormat1() {
				holds[f.fact] = append(holds[f.fact], platform)
			}
		}
	}
	preamble := len(lines)
	for f, platforms := range holds {
		if len(platforms) == len(a.platforms) {
			lines = append(lines, "pkg "+f.pkg+", "+f.String())
			continue
		}
		for _, platform := range platforms {
			lines = append(lines, "pkg "+f.pkg+" ("+platform+"), "+f.String())
		}
	}
	slices.Sort(lines[:preamble])
	slices.Sort(lines[preamble:])
	return strings.Join(lines, "\n") + "\n"
}

var factLine = regexp.MustCompile(`^pkg ([^ ,]+)(?: \((\S+)\))?$`)

// Parse reads the lines of a snapshot in one of its formats. The text begins at the given place.
func Parse(text string, format int, at finding.Place) (*API, error) {
	a := &API{modules: map[string]goLine{}, platforms: map[string]facts{}, file: at.File, format1: format == 1}
	for line := range strings.Lines(text) {
		switch word, rest, _ := strings.Cut(strings.TrimSpace(line), " "); word {
		case "":
		case "module":
			path, version, _ := strings.Cut(rest, ", go ")
			a.modules[path] = goLine{version, at}
		case "platform":
			if a.platforms[rest] == nil { // a merge can repeat a line
				a.platforms[rest] = facts{}
			}
		default:
			if err := a.add(strings.TrimSpace(line), at); err != nil {
				return nil, finding.Problemf(at.File, at.Line, "%v", err)
			}
		}
		at.Line++
	}

	if len(a.platforms) == 0 {
		return nil, finding.Problemf(at.File, at.Line-1, "the snapshot ends before its `platform` line")
	}
	return a, nil
}

func (a *API) add(line string, at finding.Place) error {
	head, text, _ := strings.Cut(line, ", ")
	match := factLine.FindStringSubmatch(head)
	if match == nil {
		return errors.New("not a line of a Go API")
	}
	f, ok := parseFact(match[1], text)
	if !ok {
		return errors.New("not a fact of a Go API")
	}

	ok = false
	for platform, all := range a.platforms {
		if match[2] != "" && match[2] != platform {
			continue
		}
		if earlier, twice := all[f.key()]; twice && earlier.fact != f {
			return fmt.Errorf("this line contradicts line %d", earlier.at.Line)
		}
		all[f.key()], ok = placed{f, at}, true
	}

	if !ok {
		return errors.New("no `platform` line above names this line's platform")
	}
	return nil
}
