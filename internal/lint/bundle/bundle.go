// Package bundle turns the rules that run package by package into checks for the
// driver, and their results into findings. Our driver and go vet run the same
// checks, so both give the same answer.
package bundle

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/driver"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/govet"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/staticcheck"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// An Enabled rule is one that is to run, with what it is built from.
type Enabled struct {
	rule.Rule
	// Settings is what Maker.Settings gave, with the config decoded into it.
	Settings any
	Env      rule.Env
	// Keeps, if set, picks by name the files whose findings count. The package's other
	// files have other settings, for which the rule runs again.
	Keeps func(file string) bool
}

// A Builder builds each distinct rule, settings and environment once. It is safe
// for concurrent use.
type Builder struct {
	snapshot *source.Snapshot

	mu    sync.Mutex
	built map[instance]built
}

// An instance is an Enabled in a form that can be compared.
type instance struct {
	name, settings                                             string
	modulePath, moduleDir, goVersion, base, configDir, exclude string
}

type built struct {
	check *driver.Check
	err   error
}

// NewBuilder gives a builder that reads go.mod and the rules' own files from the snapshot.
func NewBuilder(snapshot *source.Snapshot) *Builder {
	return &Builder{snapshot: snapshot, built: map[instance]built{}}
}

// A Plan is what runs on one package.
type Plan struct {
	// Checks begins with one check for each of rules.
	Checks []*driver.Check
	rules  []*Enabled
}

// Plan gives the checks for the package in dir. A rule that cannot be built is an
// error, and the plan has the others.
func (b *Builder) Plan(dir string, enabled []Enabled) (*Plan, error) {
	b.mu.Lock()
	defer b.mu.Unlock()

	plan := new(Plan)
	var errs []error
	encoded := map[any]string{} // the rules of one linter share their settings
	for i := range enabled {
		check, err := b.check(&enabled[i], encoded)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", enabled[i].Name, err))
			continue
		}
		plan.Checks, plan.rules = append(plan.Checks, check), append(plan.rules, &enabled[i])
	}
	return plan, errors.Join(append(errs, plan.addStaticcheckConfig(dir))...)
}

// Key hashes the plan's checks.
func (p *Plan) Key() cache.Key {
	h := new(cache.Hash)
	for _, c := range p.Checks {
		h.Key(c.Key)
	}
	return h.Sum()
}

// Producers gives those of all checks, with repeats.
func (p *Plan) Producers() []*driver.Producer {
	var all []*driver.Producer
	for _, c := range p.Checks {
		all = append(all, c.Producers...)
	}
	return all
}

// TypesOnly gives a plan that only asks whether a package compiles, if any of the
// rules would.
func TypesOnly(enabled []Enabled) *Plan {
	if !slices.ContainsFunc(enabled, func(e Enabled) bool { return e.Needs == rule.Types }) {
		return new(Plan)
	}
	return &Plan{Checks: []*driver.Check{{Typed: true, Collect: func(*analysis.Pass, []driver.Output) any { return nil }}}}
}

func (b *Builder) check(e *Enabled, encoded map[any]string) (*driver.Check, error) {
	if _, ok := encoded[e.Settings]; !ok {
		data, err := json.Marshal(e.Settings)
		if err != nil {
			return nil, fmt.Errorf("its settings cannot be part of a cache key: %w", err)
		}
		encoded[e.Settings] = string(data)
	}

	env := e.Env
	id := instance{e.Name, encoded[e.Settings], env.ModulePath, env.ModuleDir, env.GoVersion, env.Base, env.ConfigDir, strings.Join(env.Exclude, "\x00")}
	result, ok := b.built[id]
	if !ok {
		result.check, result.err = b.build(e, id)
		b.built[id] = result
	}
	return result.check, result.err
}

func (b *Builder) build(e *Enabled, id instance) (check *driver.Check, err error) {
	defer parallel.Recover(&err, "its constructor", e.Env.ModulePath)
	analyzers, err := analyzersOf(e)
	if err != nil {
		return nil, err
	}

	key := b.key(e, id)
	producers := producersOf(e, id.settings, key, analyzers)
	return &driver.Check{
		Key: key, Typed: e.Needs == rule.Types || len(producers) > 0, ReadsImports: e.ReadsImports,
		Analyzers: analyzers, Producers: producers, Collect: collector{&e.Rule, analyzers}.collect,
	}, nil
}

func analyzersOf(e *Enabled) ([]*analysis.Analyzer, error) {
	if e.NewFormatter == nil {
		return e.New(e.Settings, e.Env)
	}
	format, err := e.NewFormatter(e.Settings, e.Env)
	if err != nil {
		return nil, err
	}
	return []*analysis.Analyzer{formatAnalyzer(e.Name, format)}, nil
}

// key hashes all that a rule is built from, in a form that holds in any checkout.
func (b *Builder) key(e *Enabled, id instance) cache.Key {
	dir := e.Env.ModuleDir
	h := cache.NewHash(id.name, id.settings, id.modulePath, id.goVersion, id.exclude, source.Rel(dir, id.base), source.Rel(dir, id.configDir))

	paths := []string{"go.mod"}
	if e.Reads != nil {
		paths = append(paths, e.Reads(e.Settings, e.Env)...)
	}
	for _, path := range paths {
		// A rule may look for a file that is not there. If it needs the file, it says so.
		content, err := b.snapshot.Read(source.Abs(dir, path))
		h.Strings(source.Rel(dir, source.Abs(dir, path)), fmt.Sprint(err == nil)).Key(content.Hash)
	}
	return h.Sum()
}
