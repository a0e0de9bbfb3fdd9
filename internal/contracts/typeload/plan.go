package typeload

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/version"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/parallel"
	"github.com/qualitygate/qualitygate/internal/source"
)

// release is the Go whose go1.N tags choose a module's files, unless its go.mod
// names a later one. The toolchain's own would change the API with every
// upgrade, and so would a change to this constant.
const release = "go1.26"

// listed is what `go list` says of a package.
type listed struct {
	ImportPath, Name, Dir string
	Standard              bool
	GoFiles, CgoFiles     []string
	ImportMap             map[string]string
	Error                 *struct{ Err string }
}

// plan makes a unit of every package that the roots may need.
func (l *loader) plan(ctx context.Context) (roots []*unit, err error) {
	own := map[string]*source.Package{}
	for _, pkg := range l.Own {
		own[pkg.ImportPath] = pkg
	}
	// A dependency can import an own package, and that one more dependencies.
	asked := map[string]bool{"C": true}
	for wanted := append([]string{"unsafe"}, l.Roots...); len(wanted) > 0; {
		foreign := l.addOwn(own, wanted, asked)
		if wanted, err = l.addForeign(ctx, own, foreign); err != nil {
			return nil, err
		}
	}
	done := map[*unit]bool{}
	for _, path := range l.Roots {
		if u := l.units[path]; u != nil {
			roots, err = append(roots, u), cmp.Or(err, l.cycle(u, nil, done))
		}
	}
	return roots, err
}

// addOwn follows imports through own packages, and gives the foreign ones that it meets.
func (l *loader) addOwn(own map[string]*source.Package, wanted []string, asked map[string]bool) (foreign []string) {
	for len(wanted) > 0 {
		var level []*source.Package
		for _, path := range wanted {
			switch {
			case asked[path]:
			case own[path] != nil:
				level = append(level, own[path])
			default:
				foreign = append(foreign, path)
			}
			asked[path] = true
		}
		wanted = nil
		for _, u := range parallel.Map(level, l.ownUnit) {
			if u.Syntax != nil || u.errs != nil {
				l.units[u.ImportPath] = u
			}
			wanted = append(wanted, imports(u.Syntax...)...)
		}
	}
	return foreign
}

func (l *loader) ownUnit(pkg *source.Package) *unit {
	build := build.Context{GOOS: l.goos, GOARCH: l.goarch, Compiler: "gc", CgoEnabled: true, BuildTags: l.Tags}
	for n := 1; version.Compare(fmt.Sprint("go1.", n), release) <= 0 || version.Compare(fmt.Sprint("go1.", n), language(pkg.Module)) <= 0; n++ {
		build.ReleaseTags = append(build.ReleaseTags, fmt.Sprint("go1.", n))
	}
	u := &unit{own: pkg, listed: listed{ImportPath: pkg.ImportPath}}
	for _, f := range pkg.Files {
		if f.Test {
			continue
		}
		switch built, err := build.MatchFile(pkg.Dir, f.Name()); {
		case err == nil && !built:
		case f.Err() != nil:
			u.errs = append(u.errs, f.Err())
		case err != nil:
			u.errs = append(u.errs, finding.Problemf(f.Path, 0, "%v", err))
		default:
			u.Name, u.Syntax = f.Syntax().Name.Name, append(u.Syntax, f.Syntax())
		}
	}
	return u
}

// language gives the version of Go that a module is written in.
func language(m *source.Module) string {
	if m.File.Go == nil {
		return "go1.16" // as the go command assumes
	}
	return version.Lang("go" + m.File.Go.Version)
}

// addForeign asks the go command for packages and their dependencies, and gives
// the own ones among those.
func (l *loader) addForeign(ctx context.Context, own map[string]*source.Package, paths []string) (wanted []string, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	args := []string{"list", "-e", "-deps", "-tags=" + strings.Join(l.Tags, ","),
		"-json=ImportPath,Name,Dir,Standard,GoFiles,CgoFiles,ImportMap,Error"}
	if strings.Contains(os.Getenv("GOFLAGS"), "-mod=mod") {
		args = append(args, "-mod=readonly") // a check writes nothing
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", slices.Concat(args, []string{"--"}, paths)...)
	cmd.Dir, cmd.Stderr = l.Project.Dir, &stderr
	cmd.Env = append(l.Project.Env(), "GOOS="+l.goos, "GOARCH="+l.goarch, "CGO_ENABLED=1")
	out, err := cmd.Output()
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		u := &unit{}
		err = decoder.Decode(&u.listed)
		if own[u.ImportPath] == nil {
			l.units[u.ImportPath] = u
		} else {
			wanted = append(wanted, u.ImportPath)
		}
		if u.Error != nil && strings.Contains(u.Error.Err, "import cycle") {
			return nil, fmt.Errorf("%s: %s", u.ImportPath, u.Error.Err)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("go list failed: %w\n%s", err, &stderr)
	}
	return wanted, nil
}

// cycle finds an import cycle among own packages, on which checking would hang.
func (l *loader) cycle(u *unit, path []string, done map[*unit]bool) error {
	if u == nil || done[u] {
		return nil
	}
	if i := slices.Index(path, u.ImportPath); i >= 0 {
		return errors.New("import cycle: " + strings.Join(append(path[i:], u.ImportPath), " imports "))
	}
	for _, next := range imports(u.Syntax...) {
		if err := l.cycle(l.units[next], append(path, u.ImportPath), done); err != nil {
			return err
		}
	}
	done[u] = true
	return nil
}

func (l *loader) imported(from *unit, path string) *unit {
	return l.units[cmp.Or(from.ImportMap[path], path)]
}

func imports(files ...*ast.File) (paths []string) {
	for _, f := range files {
		for _, spec := range f.Imports {
			paths = append(paths, importPath(spec))
		}
	}
	return paths
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value)
	return path
}
