package driver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
	"github.com/qualitygate/qualitygate/internal/sys/scratch"
)

// A listed package is what go list says of one. We ask it directly because
// go/packages tells of cgo only by having every file of every dependency
// hashed, which triples the time.
type listed struct {
	ImportPath, Dir string
	Standard        bool

	GoFiles, CgoFiles, IgnoredGoFiles, IgnoredOtherFiles []string
	CFiles, CXXFiles, MFiles, HFiles, FFiles, SFiles     []string
	SwigFiles, SwigCXXFiles                              []string

	EmbedPatterns, TestEmbedPatterns, XTestEmbedPatterns []string

	Imports   []string
	ImportMap map[string]string
	Module    *module
	Error     *struct{ Pos, Err string }
}

type module struct {
	Path, Version, Dir, GoMod, GoVersion, Sum string
	Main, Indirect                            bool
	Replace                                   *module
}

func (m *module) forAnalysis() *analysis.Module {
	if m == nil {
		return nil
	}
	return &analysis.Module{Path: m.Path, Version: m.Version, Replace: m.Replace.forAnalysis(),
		Main: m.Main, Indirect: m.Indirect, Dir: m.Dir, GoMod: m.GoMod, GoVersion: m.GoVersion}
}

// listFields has EmbedFiles because go list checks no pattern unless it is asked for those.
const listFields = "ImportPath,Dir,Standard,GoFiles,CgoFiles,IgnoredGoFiles,IgnoredOtherFiles," +
	"CFiles,CXXFiles,MFiles,HFiles,FFiles,SFiles,SwigFiles,SwigCXXFiles,Imports,ImportMap,Module,Error," +
	"EmbedFiles,EmbedPatterns,TestEmbedPatterns,XTestEmbedPatterns"

// otherFiles gives the files that are built and are not Go.
func (p *listed) otherFiles() []string {
	return slices.Concat(p.CFiles, p.CXXFiles, p.MFiles, p.HFiles, p.FFiles, p.SFiles, p.SwigFiles, p.SwigCXXFiles)
}

// paths puts the package's directory before the names of its files.
func (p *listed) paths(lists ...[]string) []string {
	var paths []string
	for _, name := range slices.Concat(lists...) {
		paths = append(paths, filepath.Join(p.Dir, name))
	}
	return paths
}

// platformSettings choose the files that are built. Of most packages they decide
// nothing else, so two platforms share what is cached of a package that has the
// same files and sees the same imports.
var platformSettings = strings.Fields(`GOOS GOARCH GOFIPS140 GO386 GOAMD64 GOARM GOARM64 GOMIPS
	GOMIPS64 GOPPC64 GORISCV64 GOWASM CGO_ENABLED`)

// cgoSettings affect only the packages that use cgo.
var cgoSettings = strings.Fields(`CC CXX CGO_CFLAGS CGO_CPPFLAGS CGO_CXXFLAGS PKG_CONFIG`)

func (r *run) readToolchain(ctx context.Context) error {
	executable, err := cache.Executable()
	if err != nil {
		return err
	}
	names := slices.Concat([]string{"GOROOT", "GOMODCACHE", "GOFLAGS", "GO111MODULE", "GOVERSION", "GOEXPERIMENT"}, platformSettings, cgoSettings)
	env, err := r.goCommand().Settings(ctx, names...)
	if errors.Is(err, gocmd.ErrMissing) {
		return fmt.Errorf("%w, and checking types needs it", err)
	}
	if err != nil {
		return err
	}

	r.env, r.BuildFlags = env, slices.Concat(r.BuildFlags, env.Readonly())
	r.sizes = types.SizesFor("gc", env["GOARCH"])
	r.salt = cache.NewHash(env["GOVERSION"], env["GOEXPERIMENT"], fmt.Sprint(r.declarationsOnly)).Key(executable).Sum()
	return nil
}

// list runs go list as often as a Windows command line makes necessary.
func (r *run) list(ctx context.Context) ([]*listed, error) {
	flags := slices.Concat([]string{"-e", "-deps", "-pgo=off", "-buildvcs=false", "-json=" + listFields, fmt.Sprintf("-test=%t", r.Tests)}, r.BuildFlags)
	if overlay := r.project.Set.Snapshot.Overlay; len(overlay) > 0 {
		dir, err := scratch.New()
		if err != nil {
			return nil, err
		}
		defer dir.Close()

		path, err := writeOverlay(dir.Path, overlay)
		if err != nil {
			return nil, err
		}
		flags = append(flags, "-overlay="+path)
	}

	var packages []*listed
	const room = 24 << 10
	for patterns := r.patterns(); len(patterns) > 0; {
		args := append(slices.Clone(flags), "--")
		for size := 0; size < room && len(patterns) > 0; patterns = patterns[1:] {
			args, size = append(args, patterns[0]), size+len(patterns[0])+1
		}
		some, err := gocmd.List[*listed](ctx, r.goCommand(), args...)
		if err != nil {
			return nil, err
		}
		packages = append(packages, some...)
	}
	return packages, nil
}

// writeOverlay saves unsaved text in dir, and gives the file that tells the go
// command of it.
func writeOverlay(dir string, overlay map[string][]byte) (string, error) {
	replace := map[string]string{}
	for path, text := range overlay {
		replace[path] = filepath.Join(dir, strconv.Itoa(len(replace)))
		if err := os.WriteFile(replace[path], text, 0o600); err != nil {
			return "", err
		}
	}

	data, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "overlay.json")
	return path, os.WriteFile(path, data, 0o600)
}

func (r *run) patterns() []string {
	patterns := slices.Clone(r.imports)
	for _, p := range r.Packages {
		patterns = append(patterns, r.pattern(p))
	}
	return patterns
}

func (r *run) pattern(p *source.Package) string { return "./" + source.Rel(r.project.Dir, p.Dir) }

func (r *run) goCommand() gocmd.Command {
	return gocmd.Command{Dir: r.project.Dir, Env: append(r.project.Env(), r.Env...)}
}
