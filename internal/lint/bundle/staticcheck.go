package bundle

import (
	"errors"
	"fmt"
	"go/ast"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/facts/generated"
	"honnef.co/go/tools/config"

	"github.com/qualitygate/qualitygate/internal/driver"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// Staticcheck's analyzers leave their checks list and their ignore comments to
// its command, so this file does what that command does.

func init() {
	// The library's default is "all". A list that says "inherit" must get less.
	for _, r := range rule.Rules() {
		if r.Lint != nil && r.Lint.NonDefault {
			config.DefaultConfig.Checks = append(config.DefaultConfig.Checks, "-"+r.Name)
		}
	}
}

// Substitutes corrects staticcheck's test for generated files, which takes the
// header for one wherever it stands, also in a string.
var Substitutes = driver.Substitutes{generated.Analyzer: func(pass *analysis.Pass) (any, error) {
	marked := *pass
	marked.Files = slices.DeleteFunc(slices.Clone(pass.Files), func(f *ast.File) bool { return !ast.IsGenerated(f) })
	return generated.Analyzer.Run(&marked)
}}

// maxConfigSize is the size in bytes above which a staticcheck.conf is refused.
const maxConfigSize = 1 << 20

// checkConfigSizes refuses a huge staticcheck.conf at or above dir, which
// staticcheck would read whole.
func checkConfigSizes(dir string) error {
	for below := ""; dir != below; below, dir = dir, filepath.Dir(dir) {
		path := filepath.Join(dir, config.ConfigName)
		if info, err := os.Stat(path); err == nil && info.Size() > maxConfigSize {
			return finding.Problemf(path, 0, "the file has %d bytes, and the limit is %d MiB", info.Size(), maxConfigSize>>20)
		}
	}
	return nil
}

func loadConfig(dir string) (config.Config, error) {
	if err := checkConfigSizes(dir); err != nil {
		return config.Config{}, err
	}
	conf, err := config.Load(dir)
	if bad, ok := errors.AsType[config.ParseError](err); ok {
		return conf, finding.Problemf(bad.Filename, bad.Position.Line, "%s", bad.Message)
	}
	if err != nil {
		return conf, fmt.Errorf("a %s at or above %s is not valid: %w", config.ConfigName, dir, err)
	}
	return conf, nil
}

// Configured drops the rules that staticcheck.conf, or its absence, turns off
// for a directory, except for the forced ones. It has no say where a config has settings.
func Configured(enabled []Enabled, forced []string, dir string) ([]Enabled, error) {
	if !slices.ContainsFunc(enabled, func(e Enabled) bool { return e.Lint != nil }) {
		return enabled, nil
	}
	conf, err := loadConfig(dir)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(enabled, func(e Enabled) bool {
		on, _ := e.Listed(conf.Checks)
		return e.Lint != nil && e.Settings == nil && !slices.Contains(forced, e.Name) && !on
	}), nil
}

// addStaticcheckConfig puts the options in staticcheck.conf into the keys of
// staticcheck's rules, which read it themselves, and has their comments read.
func (p *Plan) addStaticcheckConfig(dir string) error {
	if !slices.ContainsFunc(p.rules, func(r *Enabled) bool { return r.Lint != nil }) {
		return nil
	}
	conf, err := loadConfig(dir)
	if err != nil {
		*p = Plan{}
		return err
	}

	conf.Checks = nil // to turn one check on must not run the others again
	options := cache.NewHash(conf.String()).Sum()
	for i, r := range p.rules {
		if r.Lint != nil {
			check := *p.Checks[i]
			check.Key = new(cache.Hash).Key(check.Key).Key(options).Sum()
			p.Checks[i] = &check
		}
	}
	p.Checks = append(p.Checks, lintCommentsCheck)
	return nil
}
