// Package config decodes .qualitygate.yaml into the options of each rule and gate.
//
// An options struct describes itself with field tags. `yaml` names the key, and
// `check` holds a value, or each element or map key, to one of: glob, regexp,
// min=N, oneof=A|B, rule. A type with a `Validate() error` method is asked too,
// and its error is placed at its line.
package config

import (
	"errors"

	"github.com/qualitygate/qualitygate/internal/config/yamlfile"
)

// version is that of the file's format. A file that names none has version 1.
const version = 1

// Config is the content of a config file, over the defaults. Get and Settings give
// the sections of gates and rules.
type Config struct {
	*General
	// document points to a struct that has General and every section.
	document any
}

// General has the keys that belong to no one gate or rule.
type General struct {
	Version int `yaml:"version" check:"min=1"`
	// Exclude has globs for files in which no static rule finds anything.
	Exclude []string `yaml:"exclude" check:"glob"`
	// Skip names the static rules and groups that do not run.
	Skip []string `yaml:"skip" check:"rule"`
	// MaxIgnores caps the number of directives. Nil means no cap.
	MaxIgnores *int `yaml:"max-ignores" check:"min=0"`
}

// Default gives the config of a project that has no file.
func Default() *Config {
	document := newDocument()
	return &Config{General: document.Elem().Field(0).Addr().Interface().(*General), document: document.Interface()}
}

// Load reads the file at path, or gives the defaults if path is "". The rules
// are the names that `skip` may list; nil accepts any.
func Load(path string, rules []string) (*Config, error) {
	cfg := Default()
	if path == "" {
		return cfg, nil
	}
	root, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}

	v := validator{path: path, rules: rules}
	if err := v.version(root); err != nil {
		return nil, err
	}
	v.value(root, cfg.Document().Type(), "", "")
	if len(v.errs) > 0 {
		return nil, errors.Join(v.errs...)
	}

	if err := root.Decode(cfg.document); err != nil {
		return nil, yamlfile.Placed(path, err)
	}
	return cfg, nil
}
