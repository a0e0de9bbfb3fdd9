package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/config/golangci"
	"github.com/qualitygate/qualitygate/internal/lint"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// Rules chooses static rules, and overrides their settings.
type Rules struct {
	// Only, Skip and Enable name rules, groups, linters and checks. An Only that is
	// empty and not nil is an error.
	Only, Skip, Enable []string
	// Golangci is a golangci-lint config, whose linters then run. It may be relative
	// to the request's directory.
	Golangci *string
	// Limits has numbers by their dotted keys in the config.
	Limits map[string]int
}

// useFlags must come before the job reads a config.
func (j *job) useFlags(rules Rules) error {
	path, err := j.golangciPath(rules.Golangci)
	j.flags = config.Flags{Limits: rules.Limits, Golangci: path}
	return err
}

// golangciPath checks the value of --golangci. It gives "" if there is none.
func (j *job) golangciPath(flag *string) (string, error) {
	if flag == nil {
		return "", nil
	}
	path := source.Abs(j.Dir, *flag)
	if *flag == "" || !source.Exists(path) {
		return "", fmt.Errorf("--golangci: there is no file %q", *flag)
	}
	return path, nil
}

func (rules Rules) check() error {
	if rules.Only != nil && len(rules.Only) == 0 {
		return errors.New("--only names no rule")
	}
	if err := checkRunnable("only", rules.Only); err != nil {
		return err
	}
	return checkRunnable("enable", rules.Enable)
}

// lintRequest is openRules for a gate, which must have something to check.
func (j *job) lintRequest(rules Rules, patterns []string) (lint.Request, error) {
	req, err := j.openRules(rules, patterns)
	if err != nil {
		return lint.Request{}, err
	}
	if req.Idle() {
		return lint.Request{}, errors.New("--only, --skip and the config's skip leave no rule to run")
	}
	return req, nil
}

// openRules reads the packages and their configs, and checks the choice of rules.
func (j *job) openRules(rules Rules, patterns []string) (lint.Request, error) {
	if err := rules.check(); err != nil {
		return lint.Request{}, err
	}
	if err := j.useFlags(rules); err != nil {
		return lint.Request{}, err
	}

	if err := j.open(patterns); err != nil {
		return lint.Request{}, err
	}
	configs, err := j.configsOf(j.set)
	if err != nil {
		return lint.Request{}, err
	}
	for _, name := range rules.Skip {
		if !slices.ContainsFunc(slices.Collect(maps.Values(configs)), func(cfg *config.Config) bool { return cfg.Knows(name) }) {
			return lint.Request{}, unknownRule("skip", name)
		}
	}

	req := lint.Request{
		Set: j.set, Configs: configs, Only: rules.Only, Skip: rules.Skip, Enable: rules.Enable,
		Tags: j.Tags, NoCache: j.NoCache, Progress: j.Progress,
	}
	warnings, lacking := req.Lacking()
	j.report.Warnings = append(j.report.Warnings, warnings...)
	j.report.AddError(lacking)
	return req, nil
}

// checkRunnable checks the names in a flag that asks for rules to run.
func checkRunnable(flag string, names []string) error {
	for _, name := range names {
		if rule.Selectable(name) {
			continue
		}
		if slices.Contains(golangci.Names(), name) {
			return fmt.Errorf("--%s: qualitygate does not have the linter %s", flag, name)
		}
		return unknownRule(flag, name)
	}
	return nil
}

func unknownRule(flag, name string) error {
	return fmt.Errorf("--%s: unknown rule or group %q%s", flag, name, spelling.Hint(name, rule.Selectors()))
}
