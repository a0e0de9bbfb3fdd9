//go:build unix

package bench

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

var (
	packagesFlag = flag.String("packages", "./...", "the packages whose tests are timed, separated by spaces")
	editsFlag    = flag.Int("edits", 20, "how many functions BenchmarkReuse edits")
)

// timed runs a command in -dir, with the user's own build cache. Status 1 is a verdict.
func timed(b *testing.B, args ...string) (seconds float64, output string) {
	cmd := exec.CommandContext(b.Context(), args[0], args[1:]...)
	cmd.Dir = *dirFlag
	began := time.Now()
	out, err := cmd.CombinedOutput()
	if code := cmd.ProcessState.ExitCode(); code != 0 && code != 1 {
		b.Fatalf("%s: %v\n%s", args, err, out[max(0, len(out)-2000):])
	}
	return time.Since(began).Seconds(), string(out)
}

// ratio times two commands in turn, and prints the medians.
func ratio(b *testing.B, name string, runs int, before func(), ours, peer []string) {
	var own, theirs, ratios []float64
	for i := range runs {
		before()
		first, _ := timed(b, ours...)
		second, _ := timed(b, peer...)
		own, theirs = append(own, first), append(theirs, second)
		ratios = append(ratios, own[i]/theirs[i])
	}
	middle := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	fmt.Printf("| %s | %d | %.2f s | %.2f s | %.3f |\n", name, runs, middle(own), middle(theirs), middle(ratios))
}

// BenchmarkReuse times coverage --reuse against go test, with the qualitygate on
// PATH. It edits the files in -dir, which should be a copy.
func BenchmarkReuse(b *testing.B) {
	if *dirFlag == "" {
		b.Skip("it needs -dir")
	}
	b.Setenv("QUALITYGATE_CACHE", b.TempDir())
	packages := strings.Fields(*packagesFlag)
	command := func(words ...string) []string { return append(words, packages...) }
	plain, reusing := command("qualitygate", "coverage"), command("qualitygate", "coverage", "--reuse")
	cover, coverpkg := command("go", "test", "-cover"), command("go", "test", "-coverpkg="+strings.Join(packages, ","))
	for _, warming := range [][]string{plain, cover, coverpkg} {
		timed(b, warming...)
	}

	// Another value of GOGC makes the stored results useless, and no cache else.
	gogc := 100
	ratio(b, "A first run", 3, func() { gogc++; b.Setenv("GOGC", fmt.Sprint(gogc)) }, reusing, plain)
	ratio(b, "Nothing changed", 7, func() {}, reusing, cover)

	_, files := timed(b, command("go", "list", "-f", `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`)...)
	random := rand.New(rand.NewPCG(16, 0))
	ratio(b, "One body edited", *editsFlag, func() { editRandomBody(b, random, strings.Fields(files)) }, reusing, coverpkg)
}

// editRandomBody adds a statement to one of the files' functions.
func editRandomBody(b *testing.B, random *rand.Rand, paths []string) {
	var bodies []token.Position
	fset := token.NewFileSet()
	for _, path := range paths {
		file, err := parser.ParseFile(fset, path, nil, parser.SkipObjectResolution)
		testenv.Must(b, err)
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				bodies = append(bodies, fset.PositionFor(fn.Body.Lbrace+1, false))
			}
		}
	}

	at := bodies[random.IntN(len(bodies))]
	text, err := os.ReadFile(at.Filename)
	testenv.Must(b, err)
	statement := fmt.Appendf(nil, "\n\tif len(%q) == 0 {\n\t\tprintln()\n\t}\n", time.Now().String())
	testenv.Must(b, os.WriteFile(at.Filename, slices.Insert(text, at.Offset, statement...), 0o666))
}
