// Notices prints the licences of all that a program links, for its release archives:
//
//	go run ./internal/devtools/notices ./cmd/qualitygate
//
// It fails if a module has no licence, or one that an MIT program cannot ship under.
package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
)

func main() {
	if err := run(context.Background(), os.Stdout, os.Args[1:]...); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

const preface = `This program includes the Go modules below, unchanged, under the licences that follow
each. "go mod download MODULE@VERSION" gives the source of any of them.
`

func run(ctx context.Context, w io.Writer, patterns ...string) error {
	modules, err := linked(ctx, patterns)
	if err != nil {
		return err
	}

	texts := []string{preface}
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		notices, err := noticesOf(name, modules[name])
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		texts = append(texts, notices)
	}
	_, err = io.WriteString(w, strings.Join(texts, ""))
	return err
}

// A module is a root directory, with those below it that lead to a linked package.
type module struct {
	root string
	dirs map[string]bool
}

type listed struct {
	Dir, Root string
	Module    *struct {
		Path, Version, Dir string
		Main               bool
	}
}

// linked gives the modules that the packages link on any system that we release for.
func linked(ctx context.Context, patterns []string) (map[string]module, error) {
	var packages []listed
	for _, goos := range []string{"linux", "darwin", "windows"} {
		command := gocmd.Command{Env: append(os.Environ(), "GOOS="+goos, "CGO_ENABLED=0")}
		more, err := gocmd.List[listed](ctx, command, append([]string{"-deps", "-buildvcs=false", "-json=Dir,Root,Module"}, patterns...)...)
		if err != nil {
			return nil, err
		}
		packages = append(packages, more...)
	}

	modules := map[string]module{}
	add := func(name, root, dir string) {
		if modules[name].dirs == nil {
			modules[name] = module{root, map[string]bool{root: true}}
		}
		for ; len(dir) > len(root); dir = filepath.Dir(dir) {
			modules[name].dirs[dir] = true
		}
	}
	for _, p := range packages {
		if p.Module == nil {
			add("Go", goLicenceDir(p.Root), "")
		} else if !p.Module.Main {
			add(p.Module.Path+"@"+p.Module.Version, p.Module.Dir, p.Dir)
		}
	}
	return modules, nil
}

// goLicenceDir allows for Homebrew, which keeps Go's licence above GOROOT.
func goLicenceDir(goroot string) string {
	if _, err := os.Stat(filepath.Join(goroot, "LICENSE")); err != nil {
		return filepath.Dir(goroot)
	}
	return goroot
}
