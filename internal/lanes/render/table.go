package render

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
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
	Seconds   *float64 `json:"seconds"`
	Needs     []string `json:"needs"`
	Includes  []string `json:"includes"`
	Contexts  []string `json:"contexts"`
	Steps     []string `json:"steps"`
	OptIn     bool     `json:"optIn"`
	Exclusive bool     `json:"exclusive"`
	Advisory  bool     `json:"advisory"`
	LocalOnly bool     `json:"localOnly"`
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
		Name: name, When: l.When, OptIn: l.OptIn, Exclusive: l.Exclusive, Advisory: l.Advisory, LocalOnly: l.LocalOnly,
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
		"opt-in": r.OptIn, "exclusive": r.Exclusive, "advisory": r.Advisory, "local-only": r.LocalOnly,
		"includes " + strings.Join(r.Includes, " "): len(r.Includes) > 0,
		"contexts " + strings.Join(r.Contexts, " "): len(r.Contexts) > 0,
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

// listing is a report that is a table as text.
func listing(gate string, lines [][]string) *report.Report {
	text := func(out *bytes.Buffer, _ *report.Report, _ report.Style) error {
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		for _, cells := range lines {
			for i, cell := range cells {
				cells[i] = cmp.Or(report.Inline(strings.ReplaceAll(cell, "\t", " ")), "-")
			}
			fmt.Fprintln(table, strings.Join(cells, "\t"))
		}
		return table.Flush()
	}
	return &report.Report{Gate: gate, Formats: map[string]report.Format{"text": text}}
}
