// Package analyzers bundles qualitygate's own rules as go/analysis analyzers,
// for use under any driver:
//
//	cfg, err := analyzers.Load(".")
//	if err != nil {
//		log.Fatal(err)
//	}
//	multichecker.Main(analyzers.New(cfg)...)
//
// The analyzers read the module from disk, once for each load of the driver, so
// they see files that build constraints exclude and do not see overlays. They
// honour //qualitygate:ignore. A driver never visits a directory whose files are
// all excluded, and analysistest reads no "want" comments in an excluded file.
package analyzers

import (
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/analyzers/boundary"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/analyzers/complexity"
	"github.com/qualitygate/qualitygate/analyzers/doccover"
	"github.com/qualitygate/qualitygate/analyzers/orphan"
	"github.com/qualitygate/qualitygate/dircap"
	"github.com/qualitygate/qualitygate/dupdetect"
	"github.com/qualitygate/qualitygate/internal/config"
	_ "github.com/qualitygate/qualitygate/internal/lint/rules" // so that the config may have the section of any rule
	"github.com/qualitygate/qualitygate/internal/source"
)

// Config holds the options of every rule. The zero value gives the defaults.
// Globs are relative to the directory of the module's .qualitygate.yaml, or
// without one to the root of the workspace or module.
type Config struct {
	// Exclude has globs for files in which no rule finds anything.
	Exclude []string
	// Skip names rules to leave out. "gate" names all.
	Skip []string

	Doccover   doccover.Options
	Orphan     orphan.Options
	Complexity complexity.Options
	Dupdetect  dupdetect.Options
	Dircap     dircap.Options
	Boundary   boundary.Options
}

// New returns an analyzer for each rule that cfg does not skip. There is one
// for boundary only if cfg has layers or denials.
func New(cfg Config) []*analysis.Analyzer {
	for _, own := range []*[]string{
		&cfg.Doccover.Exclude, &cfg.Orphan.Exclude, &cfg.Complexity.Exclude, &cfg.Dupdetect.Exclude, &cfg.Dircap.Exclude, &cfg.Boundary.Exclude,
	} {
		*own = slices.Concat(cfg.Exclude, *own)
	}

	all := []*analysis.Analyzer{
		doccover.New(cfg.Doccover),
		orphan.New(cfg.Orphan),
		complexity.New(cfg.Complexity),
		dupdetect.New(cfg.Dupdetect),
		dircap.New(cfg.Dircap),
	}
	if cfg.Boundary.Configured() {
		all = append(all, boundary.New(cfg.Boundary))
	}
	return slices.DeleteFunc(all, func(a *analysis.Analyzer) bool {
		return slices.Contains(cfg.Skip, a.Name) || slices.Contains(cfg.Skip, "gate")
	})
}

// Load reads the .qualitygate.yaml that holds for the module around dir. Where
// there is none it returns the defaults. A Config has no place for `overrides` and
// `warn`, so those are left out.
func Load(dir string) (Config, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Config{}, err
	}
	set, err := source.Locate(source.Request{Dir: dir})
	if err != nil {
		return Config{}, err
	}
	cfg, err := config.Load(set.Config, config.Flags{AnyRule: true})
	if err != nil {
		return Config{}, err
	}
	return Config{
		Exclude: cfg.Exclude, Skip: cfg.Skip,
		Doccover:   config.Get[doccover.Options](cfg, "doccover"),
		Orphan:     config.Get[orphan.Options](cfg, "orphan"),
		Complexity: config.Get[complexity.Options](cfg, "complexity"),
		Dupdetect:  config.Get[dupdetect.Options](cfg, "dupdetect"),
		Dircap:     config.Get[dircap.Options](cfg, "dircap"),
		Boundary:   config.Get[boundary.Options](cfg, "boundary"),
	}, nil
}
