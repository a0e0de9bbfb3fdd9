package dupdetect_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/dupdetect"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint/syntaxrule"
	"github.com/qualitygate/qualitygate/internal/source"
)

// check runs the rule on a module, whose files are given without package clauses.
func check(t *testing.T, opts dupdetect.Options, files map[string]string) []finding.Finding {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "go.mod"), "module m\n")
	for name, text := range files {
		write(t, filepath.Join(dir, name), "package p\n"+text)
	}
	set, err := source.Open(source.Request{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range source.Files(set.Selected) {
		if f.Err() != nil {
			t.Fatalf("%v in\n%s", f.Err(), f.Text())
		}
	}
	var findings []finding.Finding
	analyzer := dupdetect.New(opts)
	for _, pkg := range set.Selected {
		result, err := syntaxrule.Run(analyzer, pkg)
		if err != nil {
			t.Fatal(err)
		}
		findings = append(findings, result.Findings...)
	}
	finding.Sort(findings)
	return findings
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// outlineOf gives each finding as the lines of its copies, and of its
// differences after a "~". Lines count from the one after the package clause.
func outlineOf(findings []finding.Finding) string {
	var all []string
	for _, f := range findings {
		var places []string
		for _, r := range append([]finding.Related{{Place: f.Place, Symbol: f.Symbol}}, f.Related...) {
			place := fmt.Sprintf("%s:%d-%d", strings.TrimSuffix(filepath.Base(r.File), ".go"), r.Line-1, r.EndLine-1)
			if r.Symbol == "" {
				place = "~" + place
			}
			places = append(places, place)
		}
		all = append(all, strings.Join(places, " "))
	}
	return strings.Join(all, "; ")
}

func TestWhatMayDifferInACopy(t *testing.T) {
	for _, c := range []struct {
		name, a, b string
		copy       bool
	}{
		{"own name", "func f(n int) { f(n - 1) }", "func g(m int) { g(m - 1) }", true},
		{"own method", "func (a *A) f() { a.f() }", "func (b *B) g() { b.g() }", true},
		{"a field's method", "func (a *A) f() { a.w.f() }", "func (a *A) g() { a.w.g() }", false},
		{"own type", "type A struct{ next *A `a` }", "type B struct{ next *B `b` }", true},
		{"type parameters", "func f[S ~[]E, E any](s S) E", "func f[L ~[]T, T any](l L) T", false}, // only a header
		{"generic function", "func f[S ~[]E, E any](s S) { var e E }", "func f[L ~[]T, T any](l L) { var t T }", true},
		{"generic receiver", "func (A[K, V]) f(k K) {}", "func (A[X, Y]) f(x X) {}", true},
		{"generic pointer", "func (a *A[K]) f(k K) {}", "func (a *A[X]) f(x X) {}", true},
		{"labels", "func f() { a: for { break a } }", "func f() { b: for { break b } }", true},
		{"other label", "func f() { a: for { b: for { break a } } }", "func f() { a: for { b: for { break b } } }", false},
		{"literals", `func f() { g(1, "a", true) }`, `func f() { g(2.5, 'b', false) }`, true},
		{"swapped locals", "func f(a, b int) { g(a - b) }", "func f(a, b int) { g(b - a) }", false},
		{"merged locals", "func f(a, b int) { g(a, b) }", "func f(a, b int) { g(a, a) }", false},
		{"global", "func f() { g(a) }", "func f() { g(b) }", false},
		{"callee", "func f(a int) { g(a) }", "func f(a int) { h(a) }", false},
		{"selection", "func f(a T) { g(a.x) }", "func f(a T) { g(a.y) }", false},
		{"operator", "func f(a int) { g(a + 1) }", "func f(a int) { g(a - 1) }", false},
		{"shadowing", "func f(a int) { { a := a; g(a) }; g(a) }", "func f(a int) { { b := a; g(b) }; g(a) }", true},
		{"out of scope", "func f() { if a := g(); a {}; g(a) }", "func f() { if b := g(); b {}; g(b) }", false},
		{"redeclared", "func f() { a := g(); a, b := g() }", "func f() { a := g(); c, b := g() }", false},
		{"named as a package", "func f(url *url.URL) { g(url) }", "func f(u *url.URL) { g(u) }", true},
		{"field key", "func f(x int) { g(T{x: x}) }", "func f(y int) { g(T{x: y}) }", true},
		{"other field", "func f(x int) { g(T{x: x}) }", "func f(y int) { g(T{y: y}) }", false},
		{"map key", "func f(x int) { g([]map[int]T{{x: x}}) }", "func f(y int) { g([]map[int]T{{y: y}}) }", true},
		{"type switch", "func f() { switch a := g().(type) { case T: g(a) } }", "func f() { switch b := g().(type) { case T: g(b) } }", true},
		{"select", "func f() { select { case a := <-c: c <- a } }", "func f() { select { case b := <-c: c <- b; ; } }", true},
		{"a field before :=", "func f() { a.x, b := g(b) }", "func f() { a.x, c := g(b) }", true},
		{"then or else", "func f() { if a { g() } else {} }", "func f() { if a {} else { g() } }", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			// The limit is the size of the declaration, so that no part can match alone.
			opts := dupdetect.Options{Tokens: 1, Lines: 1}
			itself := check(t, opts, map[string]string{"a.go": c.a, "b.go": c.a})
			if len(itself) > 0 {
				opts.Tokens = itself[0].Score
			}
			if got := check(t, opts, map[string]string{"a.go": c.a, "b.go": c.b}); (len(got) > 0) != c.copy {
				t.Errorf("got %q, want a copy: %v", outlineOf(got), c.copy)
			}
		})
	}
}

// code makes a line for each character. A letter is a statement of ten tokens
// that matches only the same letter, and brackets are compound statements.
func code(sketch string) string {
	var b strings.Builder
	for _, c := range sketch {
		line := map[rune]string{
			'(': "func f(x, y int) {", '[': "for x < y {", '<': "if x < y {", '?': "if x > y {", '|': "} else {",
			')': "}", ']': "}", '>': "}", '!': "x = a(y, y) + 1",
		}[c]
		if line == "" {
			line = fmt.Sprintf("x = %c(x, y) + 1", c)
		}
		b.WriteString(line + "\n")
	}
	return b.String()
}

func TestExtentOfGroups(t *testing.T) {
	for _, c := range []struct {
		name     string
		gap      int
		sketches string // a file for each word
		want     string
	}{
		{"at the limit", 0, "(Aabcd) (Babcd)", "a:3-6 b:3-6"},
		{"below the limit", 0, "(Aabc) (Babc)", ""},
		{"maximal", 0, "(AabcdefgB) (CabcdefgD)", "a:3-9 b:3-9"},
		{"inner blocks are not repeated", 0, "(a[bcdef]) (a[bcdef])", "a:1-10 b:1-10"},
		{"at another depth", 0, "(abcd) (A[abcd])", "a:2-5 b:4-7"},
		{"only whole statements", 0, "(abc[defA]) (abc[defB])", ""},
		{"declarations in a row", 0, "(abcd)(efgh) (abcd)(efgh)", "a:1-12 b:1-12"},
		{"a part with a further copy", 0, "(abcdefg) (abcdefg) (Abcde)", "a:1-9 b:1-9; a:3-6 b:3-6 c:3-6"},
		{"neighbours", 0, "(abcd)(abcd)(abcd)(abcd)", "a:1-6 a:7-12 a:13-18 a:19-24"},
		{"back to back", 0, "(abcdabcdabcd)", "a:2-5 a:6-9 a:10-13"},
		{"overlaps itself", 0, "(aaaaaaaaaaaaaaaaaaaa) (Abcbcbcbcbcbcbcbc)", ""},
		{"overlaps itself, with a gap", 2, "(aaaaaaaaaaaaaaaaaaaa) (Abcbcbcbcbcbcbcbc)", ""},
		{"starts with a repetition", 0, "(Aaaaaaaaabc) (Baaaaaaabc)", "a:4-12 b:3-11"},
		{"a near miss adds no group", 0, "(bacde) (bacde) (X!cde)", "a:1-7 b:1-7"},
		{"a shorter group before a longer", 0, "(abcdXefghi) (abcd) (efghi)", "a:2-5 b:2-5; a:7-11 c:2-6"},
		{"ends where naming parts", 0, "(bcdea) (bcde!)", "a:2-5 b:2-5"},

		{"no gap", 0, "(AabcXdefB) (CabcdefD)", ""},
		{"added", 1, "(AAabcXdefBB) (CCabcdefDD)", "a:4-10 b:4-9 ~a:7-7"},
		{"changed", 1, "(abXcd) (abYcd)", "a:1-7 b:1-7 ~a:4-4 ~b:4-4"},
		{"changed naming", 1, "(bcade) (bc!de)", "a:1-7 b:1-7 ~a:4-4 ~b:4-4"},
		{"wider than the gap", 1, "(abcXYdef) (abcdef)", ""},
		{"as wide as the gap", 2, "(abcXYdef) (abcdef)", "a:1-10 b:1-8 ~a:5-6"},
		{"deep inside", 1, "(a[b<cd>e]) (a[b<cXd>e])", "a:1-11 b:1-12 ~b:7-7"},
		{"changed condition", 1, "(a<bcd>e) (a?bcd>e)", "a:1-9 b:1-9 ~a:3-3 ~b:3-3"},
		{"emptied branches", 1, "(ab<X|c>d<|e><f|Y>) (ab<|c>d<Z|e><f|>)", "a:1-19 b:1-18 ~a:5-5 ~a:17-17 ~b:10-10"},
		{"filled branch", 1, "(abcd<e|>) (abcd<e|X>)", "a:1-10 b:1-11 ~b:9-9"},
		{"changed condition and body", 2, "(abcdefghi<jAB>) (abcdefghi?jCD>)", "a:1-16 b:1-16 ~a:11-15 ~b:11-15"},
		{"a loop's body as a function", 1, "(A[abXcd]) (abcd)", "a:3-9 b:1-6 ~a:3-3 ~a:6-6 ~b:1-1"},
		{"more difference than match", 2, "(aABbCDcEFd) (abcd)", ""},
		{"exact and drifted copies are one group", 1, "(abcde) (abcde) (abXcde)", "a:1-7 b:1-7 c:1-8 ~c:4-4"},
		{"within one function", 1, "(abcdeabXcde)", "a:2-6 a:7-12 ~a:9-9"},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := map[string]string{}
			for i, sketch := range strings.Fields(c.sketches) {
				files[fmt.Sprintf("%c.go", 'a'+i)] = code(sketch)
			}
			if got := outlineOf(check(t, dupdetect.Options{Tokens: 40, Lines: 1, Gap: c.gap}, files)); got != c.want {
				t.Errorf("%s\n got %s\nwant %s", c.sketches, got, c.want)
			}
		})
	}
}

func TestWhatDriftsInACopy(t *testing.T) {
	plain := code("(abcde)")
	otherLiteral := strings.Replace(plain, "c(x, y) + 1", "c(x, y) + 2", 1)
	for _, c := range []struct {
		name  string
		files map[string]string
		want  string
	}{
		{"not a literal in source", map[string]string{"a.go": plain, "b.go": otherLiteral}, "a:1-7 b:1-7"},
		{"a literal in the first, a test", map[string]string{"a_test.go": plain, "b.go": otherLiteral}, "a_test:1-7 b:1-7 ~a_test:4-4 ~b:4-4"},
		{"a literal in the second, a test", map[string]string{"a.go": plain, "b_test.go": otherLiteral}, "a:1-7 b_test:1-7 ~a:4-4 ~b_test:4-4"},
		{"a new local for an old one", map[string]string{
			"a.go": strings.Replace(plain, "x = c", "z := c", 1), "b.go": strings.Replace(plain, "x = c", "x := c", 1),
		}, "a:1-7 b:1-7 ~a:4-4 ~b:4-4"},
	} {
		if got := outlineOf(check(t, dupdetect.Options{Tokens: 40, Lines: 1, Gap: 1}, c.files)); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestTablesAreNoCopies(t *testing.T) {
	rows := func(value string) string { return strings.Repeat("{Name: "+value+", Size: 1},\n", 30) }
	loop := "for _, c := range cases {\nif got := size(c.Name); got != c.Size {\npanic(got)\n}\n}\n"
	for _, c := range []struct {
		name, format, other string
		want                int
	}{
		{"variable", "var t = []T{\n%s}", `"a"`, 0},
		{"returned", "func f() []T { return []T{\n%s} }", `"a"`, 0},
		{"arguments", "func f() { g(%.0s" + strings.Repeat("1,\n", 80) + ") }", `"a"`, 0},
		{"with other data", "func f() {\ncases := []T{\n%s}\n" + loop + "}", `"b"`, 0},
		{"more code than table", "func f() {\ng(%.0s" + strings.Repeat("1,\n", 20) + ")\n" + code("abcdefg") + "}", `"a"`, 1},
		{"pasted with its function", "func f() {\ncases := []T{\n%s}\n" + loop + "}", `"a"`, 1},
	} {
		for gap := range 2 {
			files := map[string]string{"a.go": fmt.Sprintf(c.format, rows(`"a"`)), "b.go": fmt.Sprintf(c.format, rows(c.other))}
			if got := check(t, dupdetect.Options{Gap: gap}, files); len(got) != c.want {
				t.Errorf("%s, gap %d: got %q, want %d findings", c.name, gap, outlineOf(got), c.want)
			}
		}
	}
}

func TestLinesAreLinesOfCode(t *testing.T) {
	long := code("(abcdefghij)")
	short := strings.ReplaceAll(long, "1\n", "1;")
	padded := strings.Replace(short, "{\n", "{\n"+strings.Repeat("// why\n\n", 10), 1)
	for other, want := range map[string]int{short: 0, padded: 0, long: 1} {
		if got := check(t, dupdetect.Options{}, map[string]string{"a.go": short, "b.go": other}); len(got) != want {
			t.Errorf("got %q, want %d findings, for\n%s", outlineOf(got), want, other)
		}
	}
}

func TestIdentityOutlivesEdits(t *testing.T) {
	identities := func(files map[string]string) (groups, messages []string) {
		for _, f := range check(t, dupdetect.Options{Gap: 1}, files) {
			groups, messages = append(groups, f.Group), append(messages, f.Message)
		}
		return groups, messages
	}
	one, two, drifted := code("(abcdefghij)"), code("(klmnopqrst)"), code("(klmnoXpqrst)")
	groups, messages := identities(map[string]string{"a/a.go": one, "b/b.go": one, "c/c.go": two, "d/d.go": drifted})
	if len(groups) != 4 || groups[0] != groups[1] || groups[2] != groups[3] || groups[0] == groups[2] {
		t.Fatalf("groups are %v, want two pairs", groups)
	}
	commented := strings.ReplaceAll(one, "\n", " // why\n\n")
	g, m := identities(map[string]string{"a/a.go": commented, "b/b.go": one, "c/c.go": "\n\n" + two, "d/d.go": drifted})
	if !slices.Equal(g, groups) || !slices.Equal(m, messages) {
		t.Errorf("comments changed %v %q to %v %q", groups, messages, g, m)
	}
	renamed := strings.ReplaceAll(one, "x", "z")
	if g, _ := identities(map[string]string{"e/e.go": renamed, "f/f.go": one, "g/g.go": drifted, "h/h.go": two}); !slices.Equal(g, groups) {
		t.Errorf("moving changed %v to %v", groups, g)
	}
}

func TestManyCopiesAreOneGroup(t *testing.T) {
	const copies = 200
	files := map[string]string{}
	for i := range copies {
		files[fmt.Sprintf("p%03d/p.go", i)] = strings.Replace(code("(abcdeXfghij)"), "X", fmt.Sprint("X", i), 1)
	}
	findings := check(t, dupdetect.Options{Gap: 1}, files)
	if len(findings) != copies || len(findings[0].Related) != 2*copies-1 {
		t.Fatalf("got %d findings, want one in each package, the first with all copies and differences", len(findings))
	}
	for _, f := range findings[1:] {
		itself := slices.ContainsFunc(f.Related, func(r finding.Related) bool { return r.File == f.File })
		if f.Group != findings[0].Group || len(f.Related) != copies-1 || itself {
			t.Fatalf("%s: group %s with %d others, itself among them: %v", f.File, f.Group, len(f.Related), itself)
		}
	}
}
