package gocritic

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-critic/go-critic/linter"
)

type settings struct {
	EnableAll      bool     `yaml:"enable-all"`
	DisableAll     bool     `yaml:"disable-all"`
	EnabledChecks  []string `yaml:"enabled-checks"`
	DisabledChecks []string `yaml:"disabled-checks"`
	EnabledTags    []string `yaml:"enabled-tags"`
	DisabledTags   []string `yaml:"disabled-tags"`
	// Settings has the parameters of each check.
	Settings map[string]map[string]any `yaml:"settings"`
}

// offByDefault has the tags of the checks that must be asked for.
var offByDefault = []string{linter.ExperimentalTag, linter.OpinionatedTag, linter.PerformanceTag, linter.SecurityTag}

// enabled gives the names of the checks to run.
func (s settings) enabled() ([]string, error) {
	if err := s.checkNames(); err != nil {
		return nil, err
	}

	var names []string
	for name, tags := range tagsByCheck() {
		byDefault := s.EnableAll || !s.DisableAll && !overlap(tags, offByDefault)
		on := byDefault || overlap(tags, s.EnabledTags) || slices.Contains(s.EnabledChecks, name)
		if on && !overlap(tags, s.DisabledTags) && !slices.Contains(s.DisabledChecks, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, errors.New("the settings leave no check to run")
	}
	return names, nil
}

func (s settings) checkNames() error {
	for _, name := range slices.Concat(s.EnabledChecks, s.DisabledChecks) {
		if _, ok := tagsByCheck()[name]; !ok {
			return fmt.Errorf("there is no check %q", name)
		}
	}
	for _, tag := range slices.Concat(s.EnabledTags, s.DisabledTags) {
		if !slices.Contains(slices.Concat(offByDefault, []string{linter.DiagnosticTag, linter.StyleTag}), tag) {
			return fmt.Errorf("there is no tag %q", tag)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Settings)) {
		if _, ok := lookup(tagsByCheck(), name); !ok {
			return fmt.Errorf("settings: there is no check %q", name)
		}
	}
	return nil
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(item string) bool { return slices.Contains(b, item) })
}

// lookup finds a key whatever its case, as golangci-lint does.
func lookup[V any](m map[string]V, name string) (value V, ok bool) {
	for key, value := range m {
		if strings.EqualFold(key, name) {
			return value, true
		}
	}
	return value, false
}

// A checker is a check that is written in Go, with values for its parameters.
type checker struct {
	info   *linter.CheckerInfo
	values map[*linter.CheckerParam]any
}

// paramsMu guards the parameters, which the library keeps in one place for all configs.
var paramsMu sync.Mutex

// checkers gives the enabled checks that are written in Go, but for ruleguard: see customRules.
func (s settings) checkers(enabled []string) ([]checker, error) {
	paramsMu.Lock()
	defer paramsMu.Unlock()

	var all []checker
	for _, info := range linter.GetCheckersInfo() {
		if !slices.Contains(enabled, info.Name) {
			continue
		}
		values, err := s.values(info)
		if err != nil {
			return nil, err
		}
		if info.Name != "ruleguard" {
			all = append(all, checker{info, values})
		}
	}
	return all, nil
}

func (s settings) values(info *linter.CheckerInfo) (map[*linter.CheckerParam]any, error) {
	values := map[*linter.CheckerParam]any{}
	given, _ := lookup(s.Settings, info.Name)
	for _, key := range slices.Sorted(maps.Keys(given)) {
		param, ok := lookup(info.Params, key)
		if !ok {
			return nil, fmt.Errorf("settings.%s: there is no parameter %q", info.Name, key)
		}
		value, err := parseLike(param.Value, fmt.Sprint(given[key]))
		if err != nil {
			return nil, fmt.Errorf("settings.%s.%s: %w", info.Name, key, err)
		}
		values[param] = value
	}
	return values, nil
}

// parseLike reads a value of the same type as the example.
func parseLike(example any, text string) (any, error) {
	switch example.(type) {
	case int:
		return strconv.Atoi(text)
	case bool:
		return strconv.ParseBool(text)
	default:
		return text, nil
	}
}

// instantiate makes the checker for one package. It reads its parameters only now.
func (c checker) instantiate(ctx *linter.Context) (*linter.Checker, error) {
	paramsMu.Lock()
	defer paramsMu.Unlock()

	saved := map[*linter.CheckerParam]any{}
	for param, value := range c.values {
		saved[param], param.Value = param.Value, value
	}
	instance, err := linter.NewChecker(ctx, c.info)
	for param, value := range saved {
		param.Value = value
	}
	return instance, err
}
