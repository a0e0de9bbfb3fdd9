package plan

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/qualitygate/qualitygate/internal/lanes/record"
)

// Outline gives the record of a run of the plan that has yet to start. From an
// earlier attempt it carries over, in each lane, the steps before the first that
// did not pass or has been edited.
func (p *Plan) Outline(earlier []*record.Lane) []*record.Lane {
	outline := []*record.Lane{}
	for _, lane := range p.Order {
		l := &record.Lane{Name: lane.Name, State: record.Pending, Advisory: lane.Advisory, Context: lane.Seed, Steps: []*record.Step{}, Cleanup: []*record.Step{}}
		for _, s := range lane.Selected {
			l.Steps = append(l.Steps, s.outline(lane))
		}
		if i := slices.IndexFunc(earlier, func(e *record.Lane) bool { return e.Name == lane.Name }); i >= 0 {
			l = lane.carryOver(earlier[i], l)
		}
		outline = append(outline, l)
	}
	return outline
}

func (s *Step) outline(lane *Lane) *record.Step {
	definition, _ := json.Marshal([]any{s, lane.Env, lane.Contexts[lane.Seed]}) // the config is validated
	advisory := s.Ranking != nil
	if s.Advisory != nil {
		advisory = *s.Advisory
	}
	return &record.Step{
		Index: s.Index, Name: s.Title(), Kind: s.Kind(), Command: s.Run, State: record.Pending, Advisory: advisory,
		Digest: fmt.Sprintf("%016x", xxh3.Hash(definition)),
	}
}

func (l *Lane) carryOver(earlier, fresh *record.Lane) *record.Lane {
	n := 0
	for n < min(len(earlier.Steps), len(fresh.Steps)) && earlier.Steps[n].Digest == fresh.Steps[n].Digest &&
		(earlier.Steps[n].State == record.Passed || earlier.Steps[n].State == record.Skipped) {
		n++
	}
	if earlier.State == record.Passed && n > 0 && n == len(fresh.Steps) && n == len(earlier.Steps) {
		earlier.Whole = false // its time is no news
		return earlier
	}
	// What a dialog set up went with its sandbox, so it runs again for those that read it.
	for i := len(l.Selected) - 1; i >= n; i-- {
		if name := l.Selected[i].Transcript; name != "" && l.Selected[i].Skip == "" {
			n = min(n, slices.IndexFunc(l.Selected, func(s *Step) bool { return s.Dialog != nil && s.Name == name }))
		}
	}
	copy(fresh.Steps, earlier.Steps[:n])
	return fresh
}
