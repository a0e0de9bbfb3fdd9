package plan

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/lanes/dialog"
	"github.com/qualitygate/qualitygate/internal/lanes/ranking"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A Step is a selected step, with what it will be given.
type Step struct {
	lanes.Step
	// Index counts all of the lane's steps, from 1.
	Index   int
	Args    []string
	Queries []ranking.Query
}

func (p *Plan) selectSteps(lane *Lane, match *regexp.Regexp) (errs []error) {
	indexes := slices.Clone(p.Request.OnlyIndex)
	if p.Request.OnlyLast {
		indexes = append(indexes, max(1, len(lane.Steps)))
	}
	for _, i := range indexes {
		if i < 1 || i > len(lane.Steps) {
			errs = append(errs, fmt.Errorf("there is no step %d: it has %s, counted from 1", i, spelling.Count(len(lane.Steps), "step")))
		}
	}

	for i, declared := range lane.Steps {
		s := &Step{Step: declared, Index: i + 1}
		matches := match.MatchString(s.Title()) || s.Run != "" && match.MatchString(s.Run)
		if !matches || len(indexes) > 0 && !slices.Contains(indexes, s.Index) {
			continue
		}

		if err := p.prepareStep(lane, s); err != nil {
			errs = append(errs, fmt.Errorf("step %d (%s): %w", s.Index, s.Title(), err))
		}
		lane.Selected = append(lane.Selected, s)
	}
	return errs
}

func (p *Plan) prepareStep(lane *Lane, s *Step) (err error) {
	switch {
	case s.Skip != "":
	case p.Request.RequireAssertions && !s.asserts():
		return errors.New("it asserts nothing, which --require-assertions forbids: add assert, if only {exit: 0}")
	case s.Dialog != nil && p.Request.Remote == "":
		return dialog.Supported()
	case s.Ranking != nil:
		s.Queries, err = ranking.Load(p.Path(s.Ranking.Queries))
	case s.Transcript != "":
		if !slices.ContainsFunc(lane.Selected, func(d *Step) bool { return d.Dialog != nil && d.Name == s.Transcript && d.Skip == "" }) {
			return fmt.Errorf("it reads the dialog %s, which would not run: select that too", s.Transcript)
		}
	}
	return err
}

// asserts reports whether the step says what it expects.
func (s *Step) asserts() bool {
	switch {
	case s.Conformance != nil:
		return !slices.ContainsFunc(s.Conformance.Cases, func(c lanes.Case) bool { return c.Assert == nil })
	case s.Dialog != nil && len(s.Dialog.Answers) > 0:
		return true
	}
	return s.Assert != nil || s.Ranking != nil
}

// giveArguments hands what follows -- to the named lanes: to their steps that
// say where arguments go or, in a lane that has none, to all that run a command.
func (p *Plan) giveArguments(named []string) error {
	if len(p.Request.Args) == 0 {
		return nil
	}

	given := false
	for _, lane := range p.Order {
		placed := slices.ContainsFunc(lane.Steps, func(s lanes.Step) bool { return takesArguments(s) && shell.UsesArguments(s.Run) })
		for _, s := range lane.Selected {
			if !slices.Contains(named, lane.Name) || !takesArguments(s.Step) || placed && !shell.UsesArguments(s.Run) {
				continue
			}
			if err := shell.CheckArguments(s.Run); err != nil {
				return fmt.Errorf("lane %s: step %d (%s): %w", lane.Name, s.Index, s.Title(), err)
			}
			s.Args, given = p.Request.Args, true
		}
	}

	if !given {
		return errors.New("no selected step of a named lane takes the arguments after --")
	}
	return nil
}

func takesArguments(s lanes.Step) bool { return s.Kind() == "run" || s.Dialog != nil }
