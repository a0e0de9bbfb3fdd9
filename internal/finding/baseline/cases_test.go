package baseline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/finding/baseline"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
)

func init() {
	for _, r := range []rule.Rule{
		{Name: "gated", Group: rule.Gate, Needs: rule.Module},
		{Name: "typed", Group: rule.Vet, Needs: rule.Types, Linter: "suite"},
		{Name: "other", Group: rule.Vet, Needs: rule.Types, Linter: "suite"},
		{Name: "rare", Group: rule.Vet, Needs: rule.Types, Linter: "suite", OptIn: true},
		{Name: "asmdecl", Group: rule.Vet, Needs: rule.Types},
		{Name: "only", Group: rule.Vet, Needs: rule.Types, Linter: "single"},
		{Name: "sec", Group: rule.Linters, Needs: rule.Types, Checks: func() []string { return []string{"G1", "G2"} }},
	} {
		rule.Register(r)
	}
}

// planted matches "//! rule/metric score message". A copy of a clone is "//! dupdetect/GROUP LINES".
var planted = regexp.MustCompile(`//! (\w+)/?(\w*) ?(\d*) ?([^/]*)`)

func findingsIn(set *source.Set) (all []finding.Finding) {
	for _, pkg := range set.Selected {
		for _, path := range pkg.Assembly {
			all = append(all, finding.Finding{Rule: "asmdecl", Place: finding.Place{File: path, Line: 1}, Message: "wrong size"})
		}
	}
	for _, file := range source.Files(set.Selected) {
		for i, line := range strings.Split(string(file.Text()), "\n") {
			for _, m := range planted.FindAllStringSubmatch(line, -1) {
				column := 1 + len(line) - len(strings.TrimLeft(line, "\t"))
				f := finding.Finding{Rule: m[1], Metric: m[2], Message: strings.TrimSpace(m[4]), Place: finding.Place{File: file.Path, Line: i + 1, Column: column}}
				f.Symbol = source.SymbolAt(file.Syntax(), file.Pos(f.Line, column))
				f.Score, _ = strconv.Atoi(m[3])
				all = addFinding(all, f)
			}
		}
	}
	return all
}

func addFinding(all []finding.Finding, f finding.Finding) []finding.Finding {
	if f.Message == "crosses" {
		f.Arrow = &finding.Arrow{}
	}
	if f.Rule != "dupdetect" {
		return append(all, f)
	}

	f.Group, f.EndLine, f.Message = f.Metric, f.Line+f.Score-1, "clone "+f.Metric
	i := slices.IndexFunc(all, func(first finding.Finding) bool { return first.Group == f.Group })
	if i < 0 {
		f.Related = []finding.Related{{Place: f.Place, Message: "differs"}, {Place: finding.Place{File: "elsewhere.go"}, Symbol: "X"}}
		return append(all, f)
	}
	all[i].Related = append(all[i].Related, finding.Related{Place: f.Place, Symbol: f.Symbol, Message: "copy"})
	return all
}

func spellEntries(out *strings.Builder, label, root string, entries []baseline.Entry) {
	for _, e := range entries {
		fmt.Fprintln(out, label, e.Line(root))
	}
}

// Each case has code with planted findings, and may have a baseline and patterns. It shows the
// entries, or with a baseline what fails, and what is stale. Files with "unbuilt" in their name
// were not checked, nor was the rule "other" where a file "skip" says so.
func TestBaselines(t *testing.T) {
	testenv.Cases(t, "testdata/baselines.txtar", func(t *testing.T, dir string) string {
		testenv.Write(t, filepath.Join(dir, "go.mod"), "module m\n")
		patterns, _ := os.ReadFile(filepath.Join(dir, "patterns"))
		req := source.Request{Dir: dir, Patterns: strings.Fields(strings.ReplaceAll(string(patterns), "$DIR", dir)), AllModules: source.Exists(filepath.Join(dir, "all"))}
		set, err := source.Open(req)
		testenv.Must(t, err)
		files, err := baseline.Load(set)
		if err != nil {
			return fmt.Sprintln(err)
		}

		var out strings.Builder
		findings := findingsIn(set)
		tally := baseline.NewTally(set, findings)
		if !files[0].Exists {
			_, entries, _ := strings.Cut(string(baseline.Format(dir, tally.Entries)), "\nversion")
			return fmt.Sprintf("%s, %d packages, version%s", files[0].Path, len(tally.Dirs()), entries)
		}
		for _, f := range files.Filter(set, findings) {
			fmt.Fprintf(&out, "fails %s %s %s %s: %s", f.Location(), f.Package, f.Symbol, f.Rule, f.Message)
			for _, related := range f.Related {
				fmt.Fprintf(&out, "; %s %s", related.Location(), related.Message)
			}
			fmt.Fprintln(&out)
		}

		scope := baseline.Scope{
			Set: set, Patterns: req.Patterns,
			Runs: func(k baseline.Key, _ *source.Module) bool {
				return k.Rule != "other" || !source.Exists(filepath.Join(dir, "skip"))
			},
			Ran: func(_ baseline.Key, f *source.File) bool { return !strings.Contains(f.Name(), "unbuilt") },
		}
		pruned := baseline.Prune(tally.Entries, files.Entries(), scope.Checked())
		spellEntries(&out, "fixed", dir, pruned.Fixed)
		spellEntries(&out, "lowered", dir, pruned.Lowered)
		spellEntries(&out, "kept", dir, pruned.Kept)
		if source.Exists(filepath.Join(dir, "union")) {
			spellEntries(&out, "union", dir, baseline.Union(tally.Entries, files.Entries()))
			for _, e := range tally.Entries {
				fmt.Fprintln(&out, "ceiling", e.Symbol, baseline.Ceilings(tally.Entries, files.Entries())[e.Key], e.Stored())
			}
		}
		return out.String()
	})
}

func TestTheBaselineIsTheNearestWithinTheRepository(t *testing.T) {
	for want, names := range map[string]string{
		"repo/mod": "repo/.git/HEAD .qualitygate-baseline",
		"repo":     "repo/.git/HEAD repo/.qualitygate-baseline .qualitygate-baseline",
		".":        ".qualitygate-baseline",
		"repo/":    "repo/.git/HEAD repo/.qualitygate.yaml",
		"./":       ".qualitygate.yaml",
	} {
		dir := t.TempDir()
		for name := range strings.FieldsSeq(names) {
			testenv.Write(t, filepath.Join(dir, name), "")
		}
		testenv.Write(t, filepath.Join(dir, "repo/mod/go.mod"), "module m\n")
		testenv.Write(t, filepath.Join(dir, "repo/mod/a.go"), "package m\n")
		set, err := source.Open(source.Request{Dir: filepath.Join(dir, "repo/mod")})
		testenv.Must(t, err)
		if got := baseline.Path(set.Modules()[0]); got != filepath.Join(dir, want, baseline.Name) {
			t.Errorf("with %s it is %s", names, got)
		}
	}
}

func TestAnUpdateThatChangesNothingKeepsTheFile(t *testing.T) {
	f := &baseline.File{Path: filepath.Join(t.TempDir(), baseline.Name)}
	keep := func(current *baseline.File) []baseline.Entry { return current.Entries }
	testenv.Must(t, f.Update(t.Context(), keep))
	if !source.Exists(f.Path) {
		t.Error("the first update has written no file")
	}

	const own = "version 1\n# mine\n. F gated\n"
	testenv.Write(t, f.Path, own)
	testenv.Must(t, f.Update(t.Context(), keep))
	text, _ := os.ReadFile(f.Path)
	testenv.Equal(t, own, string(text))

	testenv.Write(t, f.Path, "junk")
	if f.Update(t.Context(), keep) == nil {
		t.Error("a damaged file was replaced")
	}
}

func TestADeclarationContinuesInItsFileOrWhileItIsAlone(t *testing.T) {
	alone, moved, first, second := baseline.Decl{File: "a.go"}, baseline.Decl{File: "b.go"}, baseline.Decl{File: "a.go", Nth: 1}, baseline.Decl{File: "a.go", Nth: 2}
	for pair, want := range map[[2]baseline.Decl]bool{{alone, moved}: true, {alone, first}: true, {moved, first}: false, {alone, second}: false} {
		if pair[0].Continues(pair[1]) != want || pair[1].Continues(pair[0]) != want {
			t.Errorf("%v: want %v", pair, want)
		}
	}
}

func TestASymbolHasAnOwnerAndMayBeOfAnExternalTest(t *testing.T) {
	for symbol, want := range map[string]string{"test:T.Field": "test: T", "list[2].run": " list", ".": " ."} {
		prefix, rest := baseline.CutTestPrefix(symbol)
		testenv.Equal(t, want, prefix+" "+baseline.Owner(rest))
	}
}

func TestOfTwoLikeFindingsTheOneOnANewLineFails(t *testing.T) {
	tally := func(body string) *baseline.Tally {
		testenv.Write(t, "a.go", "package m\n\nfunc F() {\n"+body+"}\n")
		dir, _ := os.Getwd()
		set, err := source.Open(source.Request{Dir: dir})
		testenv.Must(t, err)
		return baseline.NewTally(set, findingsIn(set))
	}
	t.Chdir(t.TempDir())
	testenv.Write(t, "go.mod", "module m\n")

	const old = "old() //! typed unchecked\n"
	before := tally(old).Entries
	failing := tally("fresh() //! typed unchecked\n" + old).Filter(before)
	testenv.Equal(t, "4 unchecked; 2 of this kind here, up from 1", fmt.Sprint(failing[0].Line, " ", failing[0].Message))
}
