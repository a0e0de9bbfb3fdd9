package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/finding/fix"
	"github.com/qualitygate/qualitygate/internal/lint"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// Static is the static gate.
type Static struct {
	Rules
	Filter
	// Fix applies the suggested fixes, and Diff prints them instead.
	Fix, Diff bool
	// UnsafeFixes includes the fixes that would drop a comment or delete statements.
	UnsafeFixes bool
	// Commands are the front end's, of which the first pattern may be a mistyped one.
	Commands []string
}

// Rules chooses static rules, and overrides their settings.
type Rules struct {
	// Only and Skip name rules and groups. An Only that is empty and not nil is an error.
	Only, Skip []string
	// Limits has numbers by their dotted keys in the config.
	Limits map[string]int
}

func (Static) name() string { return "static" }

func (t Static) run(ctx context.Context, j *job) error {
	if t.Fix && t.Diff {
		return errors.New("--fix applies the fixes and --diff only shows them: give one of the two")
	}
	if t.UnsafeFixes && !t.Fix && !t.Diff {
		return errors.New("--unsafe-fixes needs --fix or --diff")
	}
	if err := t.check(ctx, j); err != nil {
		return t.suggestCommand(j, err)
	}

	if t.Diff {
		return t.previewFixes(ctx, j)
	}
	if t.Fix {
		return t.applyFixes(ctx, j)
	}
	return nil
}

// check runs the rules, and leaves in the report what is new or worse.
func (t Static) check(ctx context.Context, j *job) error {
	req, err := j.lintRequest(t.Rules, j.Patterns)
	if err != nil {
		return err
	}
	known, err := j.openFilter(ctx, t.Filter)
	if err != nil {
		return err
	}
	defer known.close()

	ran := lint.Check(ctx, req, j.report)
	if err := known.filterFindings(ctx, req, t.Rules, ran); err != nil {
		return err
	}
	if !t.UnsafeFixes {
		fix.NewPlanner(j.set).MarkUnsafe(j.report.Findings)
	}
	return nil
}

// suggestCommand adds to the error for a first pattern that is nearly a command.
func (t Static) suggestCommand(j *job, err error) error {
	if _, unmatched := errors.AsType[source.NoMatch](err); !unmatched || len(j.Patterns) == 0 {
		return err
	}
	name, near := spelling.Nearest(j.Patterns[0], t.Commands)
	if !near || strings.ContainsAny(j.Patterns[0], "./") {
		return err
	}
	return fmt.Errorf("%w; did you mean the command %q?", err, name)
}

// lintRequest checks the choice of rules, and reads the packages and their configs.
func (j *job) lintRequest(rules Rules, patterns []string) (lint.Request, error) {
	valid := rule.Selectors()
	if err := errors.Join(rule.Check("only", rules.Only, valid), rule.Check("skip", rules.Skip, valid)); err != nil {
		return lint.Request{}, err
	}
	if rules.Only != nil && len(rules.Only) == 0 {
		return lint.Request{}, errors.New("--only names no rule")
	}

	if err := j.open(patterns); err != nil {
		return lint.Request{}, err
	}
	configs, err := rules.configs(j.set)
	if err != nil {
		return lint.Request{}, err
	}

	req := lint.Request{Set: j.set, Configs: configs, Only: rules.Only, Skip: rules.Skip, Tags: j.Tags, NoCache: j.NoCache, Progress: j.Progress}
	if req.Idle() {
		return lint.Request{}, errors.New("--only, --skip and the config's skip leave no rule to run")
	}
	return req, nil
}

// configs reads the configs of a set, and lets the limits override them.
func (r Rules) configs(set *source.Set) (map[string]*config.Config, error) {
	configs, err := lint.Configs(set)
	if err != nil {
		return nil, err
	}
	for _, cfg := range configs {
		for key, limit := range r.Limits {
			cfg.Field(key).SetInt(int64(limit))
		}
	}
	return configs, nil
}
