// Package config decodes .qualitygate.yaml into the options of each rule and gate.
//
// An options struct describes itself with field tags. `yaml` names the key, and
// `check` holds a value, or each element or map key, to one of: glob, regexp,
// min=N, oneof=A|B, rule, tag. A type with a `Validate() error` method is asked too,
// and its error is placed at its line.
package config

import (
	"errors"
	"reflect"
	"sync"

	"github.com/qualitygate/qualitygate/internal/source"

	"go.yaml.in/yaml/v3"

	"github.com/qualitygate/qualitygate/internal/config/golangci"
	"github.com/qualitygate/qualitygate/internal/config/yamlfile"
)

// version is that of the file's format. A file that names none has version 1.
const version = 1

// Config is the content of a config file and of those that it extends, over the
// defaults. Get and Settings give the sections of gates and rules.
type Config struct {
	*General
	// Lint says which linters run, if the config or a flag asks for any.
	Lint *golangci.Config
	// Files are the paths of all the files that were read.
	Files []string

	// document points to a struct that has General and every section.
	document any
	// tree is what was decoded into the document, and origins has the file of each of its nodes.
	tree    *yaml.Node
	origins origins
	flags   Flags

	targets   []source.Target
	overrides []Override
	// variants has the config for each combination of overrides that For has met.
	variants sync.Map
	// linterSettings are those that such overrides have changed.
	linterSettings map[string]any
}

// General has the keys that belong to no one gate or rule.
type General struct {
	Version int `yaml:"version" check:"min=1"`
	// Extends names configs that this one builds on: by path, or as MODULE/PATH in a required Go module.
	Extends []string `yaml:"extends"`
	// Exclude has globs for files in which no static rule finds anything.
	Exclude []string `yaml:"exclude" check:"glob"`
	// Skip names the static rules and groups that do not run.
	Skip []string `yaml:"skip" check:"rule"`
	// Warn names the static rules and groups, or mutant, whose findings are shown and fail nothing.
	Warn []string `yaml:"warn" check:"rule"`
	// MaxIgnores caps the number of directives. Nil means no cap.
	MaxIgnores *int `yaml:"max-ignores" check:"min=0"`

	// Targets lists the platforms and tags that the code is checked for, or is "auto".
	Targets any `yaml:"targets" check:"targets"`
	// Tags are build tags for every target.
	Tags []string `yaml:"tags" check:"tag"`

	// Golangci is the path of a golangci-lint config, whose linters then run.
	Golangci string `yaml:"golangci"`
	// Linters is the section of that name of a golangci-lint config.
	Linters any `yaml:"linters"`
	// Formatters is the section of that name of a golangci-lint config.
	Formatters any `yaml:"formatters"`
}

// Flags is what the command line puts above every file.
type Flags struct {
	// Golangci is the absolute path of a golangci-lint config.
	Golangci string
	// Limits has numbers by their dotted keys.
	Limits map[string]int
	// Locate, if set, gives the path at which to read a file that a config in dir names.
	Locate func(dir, name string) string
	// AnyRule accepts any name of a rule, for a program that links only some.
	AnyRule bool
}

// Default gives the config of a project that has no file.
func Default() *Config {
	document := newDocument()
	return &Config{General: document.Elem().Field(0).Addr().Interface().(*General), document: document.Interface()}
}

// Load reads the file at path, or takes the defaults if path is "".
func Load(path string, flags Flags) (*Config, error) {
	if flags.Locate == nil {
		flags.Locate = source.Abs
	}

	files := loader{origins: origins{}, locate: flags.Locate}
	tree := new(yaml.Node)
	if path != "" {
		var err error
		if tree, err = files.load(path); err != nil {
			return nil, err
		}
	}

	v := validator{origins: files.origins}
	v.value(tree, newDocument().Type(), "", "")
	if len(v.errs) > 0 {
		return nil, errors.Join(v.errs...)
	}

	cfg, err := decode(tree, files.origins, flags)
	if err != nil {
		return nil, yamlfile.Placed(path, err)
	}
	cfg.Files = files.read
	if err := cfg.loadLinters(); err != nil {
		return nil, err
	}
	if err := cfg.checkOverrides(); err != nil {
		return nil, err
	}
	return cfg, v.checkRules(cfg)
}

func decode(tree *yaml.Node, from origins, flags Flags) (*Config, error) {
	cfg := Default()
	cfg.tree, cfg.origins, cfg.flags = tree, from, flags
	if err := tree.Decode(cfg.document); err != nil {
		return nil, err
	}
	for key, limit := range flags.Limits {
		cfg.Field(key).Set(reflect.ValueOf(limit))
	}
	return cfg, cfg.decodeTargets()
}
