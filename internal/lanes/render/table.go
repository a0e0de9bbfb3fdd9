package render

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/lanes/plan"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/report"
)

// A row is a lane in the table.
type row struct {
	Name string `json:"name"`
	When string `json:"when"`
	// Seconds is null until the lane, and all that it includes, has been measured.
	Seconds *float64 `json:"seconds"`
	// Stated is the config's time in seconds, or 0.
	Stated    float64      `json:"statedSeconds"`
	Labels    []string     `json:"labels"`
	Matrix    lanes.Matrix `json:"matrix,omitempty"`
	Lock      string       `json:"lock"`
	ReadOnly  bool         `json:"readOnly"`
	Needs     []string     `json:"needs"`
	Includes  []string     `json:"includes"`
	Contexts  []string     `json:"contexts"`
	Steps     []string     `json:"steps"`
	OptIn     bool         `json:"optIn"`
	Exclusive bool         `json:"exclusive"`
	Advisory  bool         `json:"advisory"`
	LocalOnly bool         `json:"localOnly"`
}

// Table lists a project's lanes.
func Table(p *plan.Project) *report.Report {
	var rows []row
	lines := [][]string{{"LANE", "STEPS", "TIME", "WHEN", "NEEDS", "NOTES"}}
	for _, name := range p.Lanes.Names() {
		r := newRow(name, p.Lanes[name])
		took := "?"
		if r.Seconds = lastTime(p, name, map[string]bool{}); r.Seconds != nil {
			took = duration(*r.Seconds)
		} else if r.Stated > 0 {
			took = "~" + duration(r.Stated)
		}
		rows = append(rows, r)
		lines = append(lines, []string{name, fmt.Sprint(len(r.Steps)), took, strings.TrimSpace(r.When), strings.Join(r.Needs, ", "), r.notes()})
	}

	data := tableJSON{Lanes: rows}
	data.Summary.Lanes = len(rows)
	r := listing("run", lines)
	tableFields.Set(r, data)
	return r
}

func newRow(name string, l lanes.Lane) row {
	r := row{
		Name: name, When: l.When, OptIn: l.OptIn, Exclusive: l.Exclusive != "", Advisory: l.Advisory, LocalOnly: l.LocalOnly,
		Stated: time.Duration(l.Time).Seconds(), Labels: append([]string{}, l.Labels...), Matrix: l.Matrix, Lock: l.Exclusive.Lock(), ReadOnly: l.ReadOnly,
		Needs: append([]string{}, l.Needs.Programs...), Includes: append([]string{}, l.Includes...),
		Contexts: append([]string{}, slices.Sorted(maps.Keys(l.Contexts))...), Steps: []string{},
	}
	for _, variable := range l.Needs.Variables {
		r.Needs = append(r.Needs, "$"+variable)
	}
	for _, probe := range l.Needs.Probes {
		r.Needs = append(r.Needs, probe.Title())
	}
	for _, s := range l.Steps {
		r.Steps = append(r.Steps, s.Title())
	}
	return r
}

func (r row) notes() string {
	holds := map[string]bool{
		"opt-in": r.OptIn, "advisory": r.Advisory, "local-only": r.LocalOnly, "read-only": r.ReadOnly,
		strings.TrimSpace("exclusive " + r.Lock):       r.Exclusive,
		"labels " + strings.Join(r.Labels, " "):        len(r.Labels) > 0,
		fmt.Sprint("matrix of ", len(r.Matrix.Rows())): len(r.Matrix) > 0,
		"includes " + strings.Join(r.Includes, " "):    len(r.Includes) > 0,
		"contexts " + strings.Join(r.Contexts, " "):    len(r.Contexts) > 0,
	}
	return strings.Join(slices.DeleteFunc(slices.Sorted(maps.Keys(holds)), func(note string) bool { return !holds[note] }), ", ")
}

// lastTime adds up the times of a lane and of those that it includes, each once.
func lastTime(p *plan.Project, name string, counted map[string]bool) *float64 {
	if counted[name] {
		return new(0.0)
	}
	counted[name] = true
	total := new(0.0)
	if len(p.Lanes[name].Steps) > 0 {
		total = p.Store.Time(name)
	}
	for _, included := range p.Lanes[name].Includes {
		part := lastTime(p, included, counted)
		if total == nil || part == nil {
			return nil
		}
		*total += *part
	}
	return total
}

// List lists runs.
func List(runs []*record.Run) *report.Report {
	rows := []description{}
	lines := [][]string{{"RUN", "STATE", "STARTED", "TIME", "LANES", "AT"}}
	for _, run := range runs {
		rows = append(rows, describe(run))
		names := strings.Join(run.Request.Lanes, " ")
		if run.Request.All {
			names += " --all"
		}
		for _, label := range run.Request.Labels {
			names += " --label " + label
		}
		if run.Request.Remote != "" {
			names += " on " + run.Request.Remote
		}
		lines = append(lines, []string{run.ID, string(run.State), run.Started.Local().Format(time.DateTime), duration(run.Seconds), strings.TrimSpace(names), Position(run)})
	}

	data := listJSON{Runs: rows}
	data.Summary.Runs = len(rows)
	r := listing("runs", lines)
	listFields.Set(r, data)
	return r
}

// Position says which step of a run is running, if one is.
func Position(run *record.Run) string {
	switch now := run.Current; {
	case now == nil:
		return ""
	case now.Index > 0:
		return report.Inline(fmt.Sprintf("%s, step %d: %s", now.Lane, now.Index, now.Step))
	default:
		return report.Inline(now.Lane + ": " + now.Step)
	}
}

// Status prints the state of a run, above its steps.
func Status(w io.Writer, run *record.Run) {
	fmt.Fprintf(w, "run %s: %s, %s, started %s\n", run.ID, run.State, duration(run.Seconds), run.Started.Local().Format(time.DateTime))
	if now := run.Current; now != nil {
		fmt.Fprintf(w, "at %s, for %s\ncommand: %s\n", Position(run), duration(record.Since(now.Started)), report.Inline(now.Command))
	}
}
