// Package vettool is qualitygate under `go vet -vettool`.
//
// The go command first runs the tool with -V=full, and then once for each unit,
// a package or its external tests. It caches a unit's output under the unit's
// own files and that version line. So -V=full runs the syntax rules on the whole
// project, leaves their findings for the units, and puts into its line a hash of
// whatever a unit's output depends on that the go command cannot see.
package vettool

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/qualitygate/qualitygate/internal/engine"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// Invoked reports whether the arguments are those that the go command gives a vet tool.
func Invoked(args []string) bool {
	return slices.Equal(args, []string{"-V=full"}) || slices.Equal(args, []string{"-flags"}) ||
		len(args) > 0 && filepath.IsAbs(args[len(args)-1]) && filepath.Base(args[len(args)-1]) == "vet.cfg"
}

// Main answers the go command. For a unit it returns only with an error.
func Main(args []string) error {
	switch args[0] {
	case "-V=full":
		return version()
	case "-flags":
		unitchecker.Main(factsOnly(nil))
	}
	return runUnit(args[len(args)-1])
}

func version() error {
	// Every unit of such a standard library would fail, and not say why.
	if source.NewerGo(toolchain()) {
		return fmt.Errorf("go vet is that of %s", source.RebuildAdvice(toolchain()))
	}
	dir, err := os.Getwd()
	if err != nil {
		return fmt.Errorf("no working directory: %w", err)
	}

	s, err := scanProject(dir)
	if err != nil {
		return err
	}
	setup, err := engine.Setup(s.set)
	if err != nil {
		return err
	}
	h := new(cache.Hash).Key(s.key).Key(setup.Key)
	for _, pkg := range s.set.Selected {
		if err := hashUnbuilt(h, pkg, setup.Linters); err != nil {
			return err
		}
	}

	if err := writeHandover(s, setup.Dirs); err != nil {
		return err
	}
	_, err = fmt.Printf("qualitygate version devel buildID=%x\n", h.Sum())
	return err
}
