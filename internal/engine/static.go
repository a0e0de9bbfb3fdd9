package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding/fix"
	"github.com/qualitygate/qualitygate/internal/lint"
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
	// Strict makes the findings that are only warnings fail the gate too.
	Strict bool
	// Commands are the front end's, of which the first pattern may be a mistyped one.
	Commands []string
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
	return t.lint(ctx, j, req)
}

func (t Static) lint(ctx context.Context, j *job, req lint.Request) error {
	known, err := j.openFilter(ctx, t.Filter)
	if err != nil {
		return err
	}
	defer known.close()

	req.Strict = t.Strict
	j.ran = lint.Check(ctx, req, j.report)
	if err := known.filterFindings(ctx, req, j.ran); err != nil {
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
