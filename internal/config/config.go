// Package config decodes .qualitygate.yaml into the options of each rule and gate.
//
// An options struct describes itself with field tags. `yaml` names the key, and
// `check` holds a value, or each element or map key, to one of: glob, regexp,
// min=N, oneof=A|B, rule. A type with a `Validate() error` method is asked too,
// and its error is placed at its line.
package config

import (
	"cmp"
	"errors"
	"reflect"

	"github.com/qualitygate/qualitygate/analyzers/complexity"
	"github.com/qualitygate/qualitygate/analyzers/doccover"
	"github.com/qualitygate/qualitygate/analyzers/orphan"
	"github.com/qualitygate/qualitygate/coverage"
	"github.com/qualitygate/qualitygate/dircap"
	"github.com/qualitygate/qualitygate/dupdetect"
	"github.com/qualitygate/qualitygate/internal/contracts"
	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/release"
)

// version is that of the file's format. A file that names none has version 1.
const version = 1

// Config is the content of a config file, over the defaults.
type Config struct {
	Version int `yaml:"version" check:"min=1"`
	Static  `yaml:",inline"`
	// MaxIgnores caps the number of directives. Nil means no cap.
	MaxIgnores *int              `yaml:"max-ignores" check:"min=0"`
	Coverage   coverage.Options  `yaml:"coverage"`
	Contracts  contracts.Options `yaml:"contracts"`
	Lanes      lanes.Options     `yaml:"lanes"`
	Release    release.Options   `yaml:"release"`
}

// Static is the part that the static rules read. It converts to analyzers.Config.
type Static struct {
	Exclude    []string           `yaml:"exclude" check:"glob"`
	Skip       []string           `yaml:"skip" check:"rule"`
	Doccover   doccover.Options   `yaml:"doccover"`
	Orphan     orphan.Options     `yaml:"orphan"`
	Complexity complexity.Options `yaml:"complexity"`
	Dupdetect  dupdetect.Options  `yaml:"dupdetect"`
	Dircap     dircap.Options     `yaml:"dircap"`
}

// Default gives the config of a project that has no file.
func Default() *Config {
	return &Config{
		Version: version,
		Static: Static{
			Orphan:     orphan.Options{Public: new(true)},
			Complexity: complexity.Options{Cyclomatic: complexity.DefaultCyclomatic, Cognitive: complexity.DefaultCognitive},
			Dupdetect:  dupdetect.Options{Tokens: dupdetect.DefaultTokens, Lines: dupdetect.DefaultLines, Tests: new(true)},
			Dircap:     dircap.Options{MaxFilesPerDir: dircap.DefaultMaxFilesPerDir},
		},
		Coverage:  coverage.DefaultOptions(),
		Contracts: contracts.DefaultOptions(),
		Release:   release.DefaultOptions(),
	}
}

// Load reads the file at path, or gives the defaults if path is "". The rules
// are the names that `skip` may list; nil accepts any.
func Load(path string, rules []string) (*Config, error) {
	cfg := Default()
	if path == "" {
		return cfg, nil
	}
	root, err := read(path)
	if err != nil {
		return nil, err
	}
	v := validator{path: path, rules: rules}
	if err := v.version(root); err != nil {
		return nil, err
	}
	v.value(root, reflect.TypeFor[Config](), "", "")
	if err := cmp.Or(errors.Join(v.errs...), placed(path, root.Decode(cfg))); err != nil {
		return nil, err
	}
	return cfg, nil
}
