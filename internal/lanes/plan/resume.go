package plan

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/qualitygate/qualitygate/internal/config/yamlfile"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/lanes/worktree"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cachedir"
)

// Begin outlines a run. A resumed one keeps its earlier passes only if the files
// are still those that passed.
func (p *Plan) Begin(ctx context.Context, run *record.Run) error {
	files, err := p.fingerprint(ctx)
	if err != nil {
		return err
	}

	run.Warnings = append(run.Warnings, p.unknownLabels()...)
	if files != run.Files && len(run.Lanes) > 0 {
		run.Lanes = nil
		run.Warnings = append(run.Warnings, "files may have changed since the last attempt began, so every step runs again")
	}
	run.Files, run.Lanes = files, p.Outline(run.Lanes)
	return nil
}

// Snapshot looks at the project's files, less our own and those at or below skip.
func (p *Plan) Snapshot(ctx context.Context, skip ...string) (worktree.Snapshot, error) {
	cache, _ := cachedir.Root() // Locate has found it
	skip = append(skip, cache)
	// Results may go to the project's own directory, whose other files still count.
	for _, lane := range p.Order {
		if p.Request.Results != "" {
			skip = append(skip, source.Abs(p.Request.Results, lane.Name))
		}
	}

	files, err := worktree.Take(ctx, p.Root, skip...)
	if err != nil {
		return nil, errors.New("interrupted")
	}
	return files, nil
}

// fingerprint changes with any file of the project. It leaves out the definitions
// of the planned lanes, so that an edit of a step costs only the passes from there on.
func (p *Plan) fingerprint(ctx context.Context) (string, error) {
	if p.set.Config == "" {
		files, err := p.Snapshot(ctx)
		return files.Digest(), err
	}

	var settings struct {
		Lanes map[string]any `yaml:"lanes"`
		Gates map[string]any `yaml:",inline"`
	}
	document, err := yamlfile.Read(p.set.Config)
	if err != nil {
		return "", err
	}
	if err := document.Decode(&settings); err != nil {
		return "", err
	}
	for _, lane := range p.Order {
		delete(settings.Lanes, lane.Name)
	}

	files, err := p.Snapshot(ctx, p.set.Config)
	if err != nil {
		return "", err
	}
	files["\x00config"] = fmt.Sprintf("%#v", settings)
	return files.Digest(), nil
}

// Outline gives the record of a run of the plan that has yet to start. From an
// earlier attempt it carries over, in each lane, the steps before the first that
// did not pass or has been edited.
func (p *Plan) Outline(earlier []*record.Lane) []*record.Lane {
	outline := []*record.Lane{}
	for _, lane := range p.Order {
		l := &record.Lane{Name: lane.Name, Matrix: lane.Row, State: record.Pending, Advisory: lane.Advisory, Context: lane.Seed, Steps: []*record.Step{}, Cleanup: []*record.Step{}}
		for _, s := range lane.Selected {
			l.Steps = append(l.Steps, s.outline(lane))
		}

		if i := slices.IndexFunc(earlier, func(e *record.Lane) bool { return e.Title() == l.Title() }); i >= 0 {
			l = lane.carryOver(earlier[i], l)
		}
		outline = append(outline, l)
	}
	return outline
}

func (s *Step) outline(lane *Lane) *record.Step {
	definition, _ := json.Marshal([]any{s, lane.Env, lane.Contexts[lane.Seed]}) // the config is validated
	if lane.ReadOnly {
		definition = append(definition, "read-only"...)
	}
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
		earlier.Whole = false // its time was stored then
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
