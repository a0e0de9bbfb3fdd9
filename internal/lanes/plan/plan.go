package plan

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// ancestry names the variable that lists the lanes that a process is inside of.
const ancestry = "QUALITYGATE_INSIDE"

// A Plan is what a request comes to.
type Plan struct {
	*Project
	Request record.Request
	// Order has each lane after those that it includes, once for each row of its matrix.
	Order []*Lane
}

// A Lane is a lane with its selected steps.
type Lane struct {
	lanes.Lane
	Name     string
	Selected []*Step
	// Seed is the name of the context that seeds the sandbox, or "".
	Seed string
	// Row has the matrix's variables for this run of the lane, as NAME=VALUE.
	Row []string
}

// Make plans a request.
func Make(req record.Request) (*Plan, error) {
	project, err := Open(req)
	if err != nil {
		return nil, err
	}
	p := &Plan{Project: project, Request: req}
	names, err := p.named()
	if err != nil {
		return nil, err
	}
	match, err := regexp.Compile(req.Match)
	if err != nil {
		return nil, fmt.Errorf("--match: %w", err)
	}

	for _, name := range names {
		p.add(name)
	}

	// These mistakes are independent, and the user hears of all at once.
	errs := []error{p.checkContext()}
	for _, lane := range p.Order {
		for _, err := range p.prepare(lane, match) {
			if err != nil {
				errs = append(errs, fmt.Errorf("lane %s: %w", lane.Name, err))
			}
		}
	}
	errs = append(errs, p.giveArguments(names))
	p.Order = withRows(p.Order)
	return p, errors.Join(errs...)
}

func withRows(order []*Lane) (all []*Lane) {
	for _, lane := range order {
		for _, row := range lane.Matrix.Rows() {
			one := *lane
			one.Row = row
			all = append(all, &one)
		}
	}
	return all
}

// named gives the lanes that the request asks for.
func (p *Plan) named() ([]string, error) {
	names := slices.Clone(p.Request.Lanes)
	for _, name := range names {
		if _, ok := p.Lanes[name]; !ok {
			return nil, fmt.Errorf("unknown lane %q%s", name, spelling.Hint(name, p.Lanes.Names()))
		}
	}

	for _, name := range p.Lanes.Names() {
		if p.sweeps(p.Lanes[name]) {
			names = append(names, name)
		}
	}

	switch {
	case len(names) == 0 && p.Request.Labels == nil:
		return nil, errors.New("every lane is opt-in: name those to run")
	case len(names) > 1 && p.byPosition():
		return nil, errors.New("--only-index and --only-last count the steps of one lane: name one")
	}
	return names, nil
}

// sweeps reports whether --all and --label select a lane. Given both, it must suit both.
func (p *Plan) sweeps(lane lanes.Lane) bool {
	req := p.Request
	if req.All && lane.OptIn {
		return false
	}
	if req.Labels == nil {
		return req.All
	}
	return slices.ContainsFunc(req.Labels, func(label string) bool { return slices.Contains(lane.Labels, label) })
}

// unknownLabels has a warning for each label of the request that no lane has.
func (p *Plan) unknownLabels() (warnings []string) {
	var known []string
	for _, lane := range p.Lanes {
		known = append(known, lane.Labels...)
	}
	known = slices.Compact(slices.Sorted(slices.Values(known)))

	for _, label := range p.Request.Labels {
		if !slices.Contains(known, label) {
			warnings = append(warnings, fmt.Sprintf("no lane has the label %q%s", label, spelling.Hint(label, known)))
		}
	}
	return warnings
}

func (p *Plan) byPosition() bool { return p.Request.OnlyLast || len(p.Request.OnlyIndex) > 0 }

func (p *Plan) add(name string) {
	if slices.ContainsFunc(p.Order, func(l *Lane) bool { return l.Name == name }) {
		return
	}

	lane := &Lane{Lane: p.Lanes[name], Name: name}
	if p.byPosition() {
		lane.Includes = nil
	}
	for _, included := range lane.Includes {
		p.add(included)
	}
	p.Order = append(p.Order, lane)
}

func (p *Plan) prepare(lane *Lane, match *regexp.Regexp) []error {
	errs := p.selectSteps(lane, match)
	if slices.Contains(strings.Fields(os.Getenv(ancestry)), p.mark(lane)) {
		errs = append(errs, errors.New("a lane cannot run itself, and this command was started by one of its steps"))
	}

	if len(lane.Selected) == 0 && len(lane.Steps) > 0 {
		return errs
	}
	if lane.LocalOnly && p.Request.Remote != "" {
		errs = append(errs, errors.New("it is local-only: run it without --remote"))
	}
	return append(errs, lane.chooseContext(p.Request.Context))
}

func (p *Plan) mark(lane *Lane) string { return p.table + "/" + lane.Name }

// Inside gives the variable that tells a lane's descendants not to run it again.
func (p *Plan) Inside(lane *Lane) string {
	return ancestry + "=" + strings.TrimSpace(os.Getenv(ancestry)+" "+p.mark(lane))
}

// checkContext refuses a --context that no lane would look at.
func (p *Plan) checkContext() error {
	name := p.Request.Context
	if name == "" || name == lanes.AutoContext || slices.ContainsFunc(p.Order, func(l *Lane) bool { return len(l.Contexts) > 0 }) {
		return nil
	}
	return fmt.Errorf("unknown context %q: these lanes have no contexts", name)
}

func (l *Lane) chooseContext(asked string) error {
	if len(l.Contexts) == 0 {
		return nil
	}

	l.Seed = l.Context
	needing := slices.DeleteFunc(slices.Clone(l.Selected), func(s *Step) bool { return s.Context == "" || s.Skip != "" })
	switch {
	case asked != "" && asked != lanes.AutoContext:
		if err := l.HasContext(asked); err != nil {
			return err
		}
		l.Seed = asked
	case len(needing) > 0 && (asked != "" || l.Seed == ""):
		l.Seed = needing[0].Context
	}

	for _, s := range needing {
		if s.Context != l.Seed {
			return fmt.Errorf("step %d (%s) needs the context %s, and the run has %s: select steps that need one context, and add --context auto",
				s.Index, s.Title(), s.Context, l.Seed)
		}
	}
	return nil
}
