package verdict_test

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/coverage"
	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/source"
)

var (
	marks  = regexp.MustCompile(`//= (\w+)`)
	states = map[byte]item.State{'c': item.Covered, 'm': item.Missed, 'u': item.Unknown, 'b': item.Unbuilt, 'k': item.Constant}
)

func lineOf(f *source.File, n int) string { return strings.Split(string(f.Text()), "\n")[n-1] }

// marked reads the states from the source. A comment "//= cm" has a letter for each item that
// begins on its line, and the last letter for any more. Other items are covered.
func marked(s *scope.Scope) *record.Data {
	data := &record.Data{Files: map[string]record.File{}}
	for _, f := range s.Files {
		var all []item.State
		seen := map[int]int{}
		for _, it := range f.Items {
			line := f.At(it.Node.Pos()).Line
			letters := marks.FindStringSubmatch(lineOf(f.File, line) + "//= c")[1]
			all = append(all, states[letters[min(seen[line], len(letters)-1)]])
			seen[line]++
		}
		data.Files[f.Key] = f.Record(all)
	}
	return data
}

func spell(out *strings.Builder, r *verdict.Result) {
	fmt.Fprintln(out, "totals:", r.Totals[0], r.Totals[1], r.Totals[2], r.Totals[3], "ignored:", r.CountOf(verdict.Ignored), "budgeted:", r.CountOf(verdict.Budgeted))
	for _, f := range r.Findings {
		fmt.Fprintf(out, "%s-%d %s %s: %s; %s", f.Location(), f.EndLine, f.Symbol, f.Metric, f.Message, f.Remedy)
		for _, related := range f.Related {
			fmt.Fprintf(out, "; %d-%d %s", related.Line, related.EndLine, related.Message)
		}
		fmt.Fprintln(out)
	}
	for _, shortfall := range r.Shortfalls {
		fmt.Fprintln(out, "failed:", shortfall)
	}
	for _, warning := range r.Warnings {
		fmt.Fprintln(out, "warning:", warning)
	}
	if places, limit := r.ErrorReturns(); places != nil {
		fmt.Fprint(out, "error returns, of ", limit, ":")
		for _, p := range places {
			fmt.Fprint(out, " ", p.Line)
		}
		fmt.Fprintln(out)
	}
}

// spellNarrowed checks again for the lines that say "changed", and with those accepted that say so.
func spellNarrowed(out *strings.Builder, r *verdict.Result) {
	changed, accepting := map[string]map[int]bool{}, false
	for _, f := range r.Files {
		accepting = accepting || strings.Contains(string(f.Text()), "accepted")
		for i, line := range strings.Split(string(f.Text()), "\n") {
			if strings.Contains(line, "changed") {
				changed[f.Path] = map[int]bool{i + 1: true}
				fmt.Fprintf(out, "on line %d, items %v, ", i+1, slices.Sorted(slices.Values(f.ItemsAt(i+1))))
				spell(out, r.On(changed))
			}
		}
	}
	if accepting {
		fmt.Fprint(out, "accepting, ")
		spell(out, r.Accepting(func(f *verdict.File, i int) bool {
			return strings.Contains(lineOf(f.File.File, f.Place(i).Line), "accepted")
		}))
	}
}

func TestVerdicts(t *testing.T) {
	testenv.Cases(t, "testdata/verdicts.txtar", func(t *testing.T, dir string) string {
		testenv.Write(t, filepath.Join(dir, "go.mod"), "module m\n")
		set, err := source.Open(source.Request{Dir: dir, AllModules: true})
		testenv.Must(t, err)
		options, globs := map[string]verdict.Options{}, map[string]verdict.Globs{}
		for _, m := range set.Modules() {
			cfg, err := config.Load(m.Config, config.Flags{})
			testenv.Must(t, err)
			opts := verdict.Options(config.Get[coverage.Options](cfg, "coverage"))
			options[m.Config], globs[m.Config] = opts, opts.Globs()
		}
		if warnings, err := verdict.CheckGlobs(set, globs); warnings != nil || err != nil {
			return fmt.Sprintln(warnings, err)
		}

		s, err := scope.New(set, func(*source.Module) []string { return nil })
		testenv.Must(t, err)
		r, err := verdict.Check(s, marked(s), options)
		if err != nil {
			return fmt.Sprintln(len(r.Files), err)
		}
		var out strings.Builder
		spell(&out, r)
		spellNarrowed(&out, r)
		return out.String()
	})
}

func TestThresholdsAreExactAndFiguresAreNeverRoundedUp(t *testing.T) {
	for _, c := range []struct {
		count      verdict.Count
		text       string
		met, unmet float64
	}{
		{verdict.Count{Covered: 9999, Total: 10000}, "99.99%", 99.99, 99.991},
		{verdict.Count{Covered: 2, Total: 3}, "66.66%", 66.666, 66.667},
		{verdict.Count{Covered: 7, Total: 1000, Unknown: 1}, "at least 0.70%", 0.7, 0.71},
		{verdict.Count{Total: 1}, "0%", 0, 0.01},
	} {
		if c.count.String() != c.text || !c.count.Meets(c.met) || c.count.Meets(c.unmet) {
			t.Errorf("%#v reads %s", c, c.count)
		}
	}
	if nothing := (verdict.Count{}); nothing.String() != "100%" || !nothing.Meets(100) {
		t.Errorf("nothing to cover reads %s", nothing)
	}
	for n, want := range map[float64]bool{-0.5: false, 0: true, 100: true, 100.5: false, math.NaN(): false} {
		if verdict.IsPercent(n) != want {
			t.Errorf("IsPercent(%v) is not %v", n, want)
		}
	}
}
