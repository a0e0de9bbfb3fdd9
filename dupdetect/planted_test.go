package dupdetect_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/dupdetect"
	"github.com/qualitygate/qualitygate/internal/finding"
)

// generate gives the lines of a function of over 120 tokens, which calls names that
// no other function does. "$" stands before each local, and "#" for a literal.
func generate(r *rand.Rand, id int) []string {
	lines := []string{"func $f($a, $b, $c int) (int, error) {"}
	depth := 0
	for i := range 16 + r.IntN(20) {
		x, y := "$"+string(rune('a'+r.IntN(3))), "$"+string(rune('a'+r.IntN(3)))
		call := fmt.Sprintf("f%d_%d(%s, #)", id, i, y)
		opening := []string{"if " + call + " > " + x + " {", "for _, " + x + " := range " + call + " {"}
		simple := []string{x + " += " + call, "defer " + y + "." + call, "log(T{a: " + call + "})"}
		if r.IntN(4) == 0 {
			lines, depth = append(lines, opening[r.IntN(2)]), depth+1
		}
		lines = append(lines, simple[r.IntN(len(simple))])
		if depth > 0 && r.IntN(3) == 0 {
			lines, depth = append(lines, "}"), depth-1
		}
	}
	return append(lines, slices.Repeat([]string{"}"}, depth+1)...)
}

// edit adds, removes or changes one simple statement.
func edit(r *rand.Rand, lines []string) []string {
	i := r.IntN(len(lines))
	for strings.HasSuffix(lines[i], "{") || lines[i] == "}" {
		i = r.IntN(len(lines))
	}
	replacements := [][]string{{lines[i], "trace($a)"}, nil, {"trace($a)"}}
	return slices.Replace(slices.Clone(lines), i, i+1, replacements[r.IntN(3)]...)
}

func TestPlantedCopiesAreFound(t *testing.T) {
	plain := strings.NewReplacer("$", "", "#", "1")
	for _, c := range []struct {
		name  string
		gap   int
		style *strings.Replacer
	}{
		{"verbatim", 0, plain},
		{"reformatted", 0, strings.NewReplacer("$", "", "#)", "1,\n)", "{\n", "{ /* why */ ", ", ", ",\r\n\n")},
		{"renamed", 0, strings.NewReplacer("$a", "b", "$b", "c", "$c", "other", "$f", "g", "#", `"two"`)},
		{"edited", 1, strings.NewReplacer("$", "my", "#", "2")},
	} {
		t.Run(c.name, func(t *testing.T) {
			const functions = 100
			r := rand.New(rand.NewPCG(1, 2))
			files := map[string]string{}
			for id := range functions {
				lines := generate(r, id)
				files[fmt.Sprintf("a/f%03d.go", id)] = plain.Replace(strings.Join(lines, "\n"))
				if c.gap > 0 {
					lines = edit(r, lines)
				}
				files[fmt.Sprintf("b/f%03d.go", id)] = c.style.Replace(strings.Join(lines, "\n"))
			}
			findings := check(t, dupdetect.Options{Gap: c.gap}, files)
			if len(findings) != 2*functions {
				t.Fatalf("got %d findings, want %d", len(findings), 2*functions)
			}
			for _, f := range findings {
				partners := slices.DeleteFunc(slices.Clone(f.Related), func(r finding.Related) bool { return r.Symbol == "" })
				if len(partners) != 1 || filepath.Base(partners[0].File) != filepath.Base(f.File) || f.Line != 2 {
					t.Errorf("got %s, want the whole function and its plant", outlineOf([]finding.Finding{f}))
				}
			}
		})
	}
}

// sketch gives up to n random statements, of so few kinds that runs repeat.
func sketch(r *rand.Rand, n int) string {
	var b strings.Builder
	for range 1 + r.IntN(n) {
		if n > 4 && r.IntN(8) == 0 {
			b.WriteString("[" + sketch(r, 4) + "]")
		} else {
			b.WriteByte("abc"[r.IntN(3)])
		}
	}
	return b.String()
}

func TestCopiesInRepetitiveCodeLieApart(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for i := range 150 {
		opts := dupdetect.Options{Tokens: 40, Lines: 1, Gap: i % 3}
		files := map[string]string{"a.go": code("(" + sketch(r, 30) + ")"), "b.go": code("(" + sketch(r, 30) + ")")}
		for _, f := range check(t, opts, files) {
			copies := slices.DeleteFunc(append([]finding.Related{{Place: f.Place, Symbol: f.Symbol}}, f.Related...),
				func(r finding.Related) bool { return r.Symbol == "" })
			text := func(c finding.Related) []string {
				return strings.Split(files[filepath.Base(c.File)], "\n")[c.Line-2 : c.EndLine-1]
			}
			for k, c := range copies[1:] {
				overlaps := c.File == copies[k].File && c.Line <= copies[k].EndLine
				if overlaps || f.Score < opts.Tokens || opts.Gap == 0 && !slices.Equal(text(c), text(copies[k])) {
					t.Fatalf("gap %d: %s is no group of copies in %q", opts.Gap, outlineOf([]finding.Finding{f}), files)
				}
			}
		}
	}
}
