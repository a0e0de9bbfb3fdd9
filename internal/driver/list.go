package driver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
)

// A listed package is what go list says of one. We ask it directly because
// go/packages tells of cgo only by having every file of every dependency
// hashed, which triples the time.
type listed struct {
	ImportPath, Dir string
	Standard        bool

	GoFiles, CgoFiles, IgnoredGoFiles, IgnoredOtherFiles []string
	CFiles, CXXFiles, MFiles, HFiles, FFiles, SFiles     []string
	SwigFiles, SwigCXXFiles, EmbedFiles                  []string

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

const listFields = "ImportPath,Dir,Standard,GoFiles,CgoFiles,IgnoredGoFiles,IgnoredOtherFiles," +
	"CFiles,CXXFiles,MFiles,HFiles,FFiles,SFiles,SwigFiles,SwigCXXFiles,EmbedFiles,Imports,ImportMap,Module,Error"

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

// portable are the settings that affect what is built and name no directory.
var portable = strings.Fields(`GOVERSION GOOS GOARCH GOEXPERIMENT GOFIPS140 GO386 GOAMD64 GOARM GOARM64 GOMIPS
	GOMIPS64 GOPPC64 GORISCV64 GOWASM CGO_ENABLED`)

// cgoSettings affect only the packages that use cgo.
var cgoSettings = strings.Fields(`CC CXX CGO_CFLAGS CGO_CPPFLAGS CGO_CXXFLAGS PKG_CONFIG`)

func (r *run) readToolchain(ctx context.Context) error {
	executable, err := cache.Executable()
	if err != nil {
		return err
	}
	env, err := r.goCommand().Settings(ctx, slices.Concat([]string{"GOROOT", "GOMODCACHE", "GOFLAGS", "GO111MODULE"}, portable, cgoSettings)...)
	if errors.Is(err, gocmd.ErrMissing) {
		return fmt.Errorf("%w, and checking types needs it", err)
	}
	if err != nil {
		return err
	}

	r.env, r.BuildFlags = env, slices.Concat(r.BuildFlags, env.Readonly())
	r.salt = cache.NewHash(env.Values(portable)...).Key(executable).Strings(fmt.Sprint(r.declarationsOnly)).Sum()
	return nil
}

// list runs go list as often as a Windows command line makes necessary.
func (r *run) list(ctx context.Context) ([]*listed, error) {
	var packages []*listed
	const room = 24 << 10
	for patterns := r.patterns(); len(patterns) > 0; {
		args := slices.Concat([]string{"list", "-e", "-deps", "-pgo=off", "-buildvcs=false", "-json=" + listFields,
			fmt.Sprintf("-test=%t", r.Tests)}, r.BuildFlags, []string{"--"})
		for size := 0; size < room && len(patterns) > 0; patterns = patterns[1:] {
			args, size = append(args, patterns[0]), size+len(patterns[0])+1
		}
		out, err := r.goCommand().Output(ctx, args...)
		for d := json.NewDecoder(bytes.NewReader(out)); err == nil && d.More(); {
			packages = append(packages, new(listed))
			err = d.Decode(packages[len(packages)-1])
		}
		if err != nil {
			return nil, err
		}
	}
	return packages, nil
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
