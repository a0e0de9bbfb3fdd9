package engine

import (
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/lint"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/secrets"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A job is one request under way.
type job struct {
	Request
	report *report.Report
	// set and config, which is the one at the working directory, come from open or locate.
	set    *source.Set
	config *config.Config
	// flags must be set before the first config is read into configs.
	flags   config.Flags
	configs map[string]*config.Config
	// secrets comes from scanner.
	secrets *secrets.Scanner
	// ran is nil until the static rules have run.
	ran lint.Ran
}

func newJob(req Request, gate string) *job {
	return &job{Request: req, configs: map[string]*config.Config{}, report: &report.Report{Gate: gate, Root: req.Dir, Dir: req.Dir}}
}

// finish redacts the report and puts it in order.
func (j *job) finish() *report.Report {
	if j.config != nil {
		j.report.Mask = j.scanner().Mask
	}
	j.report.Category = j.category()
	j.report.Finish()
	return j.report
}

// category tells apart the jobs of a CI matrix: by gate, module, platform and tags.
func (j *job) category() string {
	root := j.report.Root
	goMod, _ := source.Read(filepath.Join(root, "go.mod")) // a workspace has none
	module := cmp.Or(modfile.ModulePath(goMod), source.Rel(source.Top(root), root))

	target := []string{build.Default.GOOS, build.Default.GOARCH}
	if tags := source.Tags(j.Tags); len(tags) > 0 {
		target = append(target, strings.Join(tags, ","))
	}
	return path.Join("qualitygate", j.report.Gate, module, strings.Join(target, "-"))
}

// scanner knows the project's secrets, which no report may show.
func (j *job) scanner() *secrets.Scanner {
	if j.secrets == nil {
		j.secrets = secrets.New(config.Get[secrets.Options](j.config, "release.sanitize"), j.set.Base())
	}
	return j.secrets
}

// open selects the packages and reads the config. A pattern that matches
// nothing, beside others that do, is recorded and does not stop the gate.
func (j *job) open(patterns []string) error {
	set, err := source.Open(j.sourceRequest(patterns))
	if set == nil {
		return err
	}
	j.report.AddError(err)

	for _, dir := range set.Unchecked {
		j.report.Summary.UncheckedModules = append(j.report.Summary.UncheckedModules, source.Rel(set.Root, dir))
	}
	for _, m := range set.Modules() {
		j.report.AddError(errors.Join(m.Unreadable...))
		j.report.AddError(m.TooNew())
	}
	return j.use(set)
}

// locate is open for a task that takes no packages.
func (j *job) locate() error {
	set, err := source.Locate(j.sourceRequest(nil))
	if err != nil {
		return err
	}
	return j.use(set)
}

func (j *job) sourceRequest(patterns []string) source.Request {
	req := source.Request{Dir: j.report.Dir, Patterns: patterns, AllModules: j.AllModules, Overlay: j.Overlay, Memory: j.Memory}
	if j.Config != "" {
		req.Config = source.Abs(j.Dir, j.Config)
	}
	return req
}

func (j *job) use(set *source.Set) (err error) {
	j.set, j.report.Root = set, set.Root
	j.config, err = j.configAt(set.Config)
	return err
}

// configAt reads the config at path, once: the set's, or that of one of its modules.
func (j *job) configAt(path string) (*config.Config, error) {
	if cfg := j.configs[path]; cfg != nil {
		return cfg, nil
	}
	cfg, err := config.Load(path, j.flags)
	if err != nil {
		return nil, err
	}
	j.configs[path] = cfg
	return cfg, nil
}

// configsOf reads the config of each module of a set.
func (j *job) configsOf(set *source.Set) (map[string]*config.Config, error) {
	configs := map[string]*config.Config{}
	for _, m := range set.Modules() {
		cfg, err := j.configAt(m.Config)
		if err != nil {
			return nil, err
		}
		configs[m.Config] = cfg
	}
	return configs, nil
}

// say adds a line to what a write command prints, or to a gate's summary.
func (j *job) say(format string, args ...any) {
	j.report.Notes = append(j.report.Notes, fmt.Sprintf(format, args...))
}

// shown spells a path for such a line.
func (j *job) shown(path string) string { return report.Inline(source.Rel(j.report.Dir, path)) }
