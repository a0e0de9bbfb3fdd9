package runner

import (
	"context"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"

	"github.com/qualitygate/qualitygate/internal/lanes/record"
)

// missingNeeds says what the lane needs and does not have. Probes run only if they
// have their programs and variables, and none runs after one has refused.
func (r *laneRun) missingNeeds(ctx context.Context) (reasons []string) {
	env := expand.ListEnviron(r.env...)
	for _, program := range r.lane.Needs.Programs {
		if _, err := interp.LookPathDir(r.plan.Root, env, program); err != nil {
			reasons = append(reasons, fmt.Sprintf("it needs the program %s, which is not in PATH", program))
		}
	}
	for _, name := range r.lane.Needs.Variables {
		if env.Get(name).String() == "" {
			reasons = append(reasons, fmt.Sprintf("it needs the variable %s, which is not set", name))
		}
	}
	if reasons != nil {
		return reasons
	}

	for _, probe := range r.lane.Needs.Probes {
		if s := r.runCommand(ctx, "probe", probe); s.State != record.Passed {
			return []string{strings.TrimSpace(fmt.Sprintf("the probe %q failed: %s\n%s", s.Name, strings.Join(s.Reasons, "; "), s.Output))}
		}
	}
	return nil
}
