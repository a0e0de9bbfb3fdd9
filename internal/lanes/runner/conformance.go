package runner

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/lanes/capture"
	"github.com/qualitygate/qualitygate/internal/lanes/plan"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/sys/jsonpath"
)

func (r *laneRun) conformance(ctx context.Context, step *plan.Step, s *record.Step) {
	var cases []*record.Step
	if declared := r.declared(ctx, step, s); s.State != record.Failed {
		cases = r.runCases(ctx, step, declared, s)
	}
	addCases(s, append(cases, r.cleanup(ctx, inherit(step, step.Conformance.Cleanup...))...))
}

// runCases runs the cases, and fails s for a declared capability that has none.
func (r *laneRun) runCases(ctx context.Context, step *plan.Step, declared []string, s *record.Step) (outcomes []*record.Step) {
	cases := step.Conformance.Cases
	for _, c := range cases {
		if ctx.Err() != nil {
			break
		}
		outcomes = append(outcomes, r.runCase(ctx, step, c, slices.Contains(declared, c.Capability))...)
	}

	for _, capability := range declared {
		if !slices.ContainsFunc(cases, func(c lanes.Case) bool { return c.Capability == capability }) {
			s.Fail(fmt.Sprintf("the manifest declares %q, which has no case", capability))
		}
	}
	if len(declared) == 0 {
		warnOrFail(s, r.plan.Request.FailOnEmpty, "the manifest declares no capability, so no case ran")
	}
	return outcomes
}

// runCase gives the outcome of a case, and then of its cleanup.
func (r *laneRun) runCase(ctx context.Context, step *plan.Step, c lanes.Case, declared bool) []*record.Step {
	c.Name = cmp.Or(c.Name, c.Capability)
	if !declared {
		skipped := &record.Step{Name: c.Name, Kind: "case", Command: c.Run}
		r.skip(skipped, fmt.Sprintf("the manifest does not declare %q", c.Capability))
		return []*record.Step{skipped}
	}

	outcome := r.runCommand(ctx, "case", inherit(step, c.Command)[0], "QUALITYGATE_CAPABILITY="+c.Capability)
	return append([]*record.Step{outcome}, r.cleanup(ctx, inherit(step, c.Cleanup...))...)
}

// inherit gives commands the directory, variables and limits of their step, where
// they have none of their own.
func inherit(step *plan.Step, commands ...lanes.Command) (inner []lanes.Command) {
	for _, c := range commands {
		c.Dir, c.Timeout, c.MaxOutputMiB = cmp.Or(c.Dir, step.Dir), cmp.Or(c.Timeout, step.Timeout), cmp.Or(c.MaxOutputMiB, step.MaxOutputMiB)
		env := lanes.Env{}
		maps.Copy(env, step.Env)
		maps.Copy(env, c.Env)
		c.Env = env
		inner = append(inner, c)
	}
	return inner
}

// declared gives the capabilities of the manifest, or fails s.
func (r *laneRun) declared(ctx context.Context, step *plan.Step, s *record.Step) (names []string) {
	path := cmp.Or(step.Conformance.Capabilities, "capabilities")
	if file := step.Conformance.Manifest; file != "" {
		names, err := capabilities(func() ([]byte, error) { return capture.ReadFile(r.plan.Path(file)) }, path)
		if err != nil {
			s.Fail(fmt.Sprintf("the manifest %s: %v", file, err))
		}
		return names
	}

	r.execute(ctx, call{Command: step.Command, read: func(out *capture.Output) (err error) {
		if names, err = capabilities(out.Data, path); err != nil {
			return fmt.Errorf("the manifest: %w", err)
		}
		return nil
	}}, s)
	return names
}

// capabilities reads a list of names, or an object whose keys are declared
// unless they are false or null.
func capabilities(read func() ([]byte, error), path string) (names []string, err error) {
	manifest, err := read()
	if err != nil {
		return nil, err
	}
	doc, err := capture.ParseJSON(manifest)
	if err != nil {
		return nil, err
	}
	all, err := jsonpath.GetAll(doc, path)
	if err != nil {
		return nil, err
	}
	if !all.IsArray() && !all.IsObject() {
		return nil, fmt.Errorf("it has no list or object at %s", path)
	}

	for key, value := range all.ForEach {
		switch {
		case len(names) == lanes.MaxCases:
			return nil, fmt.Errorf("it has more than %d capabilities", lanes.MaxCases)
		case all.IsArray() && value.Type != gjson.String:
			return nil, fmt.Errorf("%s lists something that is not a name: for a list of objects, write a path such as %[1]s.#.name", path)
		case all.IsArray():
			names = append(names, value.Str)
		case value.Type != gjson.False && value.Type != gjson.Null:
			names = append(names, key.Str)
		}
	}
	return names, nil
}
