// Package plan turns a request into the lanes and steps to run. All that can be
// known to be wrong with it is found here, before anything runs.
package plan

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A Project is a table of lanes, and where they run.
type Project struct {
	// Root is the directory of the config, or else of the module or workspace.
	Root string
	// Name is the same for all checkouts if Root is a module, and otherwise Root.
	Name  string
	Lanes lanes.Options
	Store *record.Store

	set *source.Set
	// table tells these lanes from those of any other checkout or config.
	table string
}

// Locate finds the project of a request, and its runs. It leaves Lanes empty, so
// that a run can be watched and stopped while the config is being edited.
func Locate(req record.Request) (*Project, error) {
	set, err := source.Locate(source.Request{Dir: req.Dir, Config: req.Config})
	if err != nil {
		return nil, err
	}
	root := source.Resolved(set.Base())
	store, err := record.Open(root)
	if err != nil {
		return nil, err
	}

	mod, _ := os.ReadFile(filepath.Join(root, "go.mod")) // a project need not be a module
	return &Project{
		Root: set.Base(), Name: cmp.Or(modfile.ModulePath(mod), root), Store: store,
		set: set, table: record.Slug(root + "\n" + source.Resolved(set.Config)),
	}, nil
}

// Open is Locate, and reads the lanes.
func Open(req record.Request) (*Project, error) {
	p, err := Locate(req)
	if err != nil {
		return nil, err
	}
	cfg, err := config.Load(p.set.Config, config.Flags{})
	if err != nil {
		return nil, err
	}

	if p.Lanes = config.Get[lanes.Options](cfg, "lanes"); len(p.Lanes) == 0 {
		p.Lanes = lanes.Options{lanes.Default: p.checkLane(req.Config, cfg)}
	}
	if _, declared := p.Lanes[lanes.Default]; !declared {
		p.includeDefault(p.checkLane(req.Config, cfg))
	}
	return p, nil
}

// includeDefault adds the default lane if another includes it. It is opt-in if they all are.
func (p *Project) includeDefault(check lanes.Lane) {
	check.OptIn = true
	for _, name := range p.Lanes.Names() {
		if lane := p.Lanes[name]; slices.Contains(lane.Includes, lanes.Default) {
			check.OptIn = check.OptIn && lane.OptIn
			p.Lanes[lanes.Default] = check
		}
	}
}

// Path resolves a path that the config gives.
func (p *Project) Path(path string) string { return source.Abs(p.Root, path) }
