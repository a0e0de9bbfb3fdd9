package coverage_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/coverage"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

func write(t testing.TB, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	testenv.Must(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	testenv.Must(t, err)
	return string(text)
}

// module makes a module of one file and its test.
func module(t testing.TB, source, test string) (dir string, s *coverage.Source) {
	t.Helper()
	dir = t.TempDir()
	t.Setenv("QUALITYGATE_CACHE", t.TempDir())
	write(t, dir, "go.mod", "module example.com/shop\n\ngo 1.24\n")
	write(t, dir, "shop.go", source)
	write(t, dir, "shop_test.go", test)
	s, err := coverage.Open(coverage.Request{Dir: dir, Options: coverage.DefaultOptions()})
	testenv.Must(t, err)
	return dir, s
}

func goTest(t testing.TB, dir string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"test", "-vet=off", "-count=1"}, args...)...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// items gives the stored letter of each item of shop.go.
func items(t *testing.T, data *coverage.Data) string {
	t.Helper()
	var text bytes.Buffer
	_, err := data.WriteTo(&text)
	testenv.Must(t, err)
	var stored struct {
		Files map[string]struct{ Items string }
	}
	testenv.Must(t, json.Unmarshal(text.Bytes(), &stored))
	return stored.Files["example.com/shop/shop.go"].Items
}

func check(t *testing.T, s *coverage.Source, data *coverage.Data) *coverage.Result {
	t.Helper()
	res, err := s.Check(t.Context(), data)
	testenv.Must(t, err)
	return res
}

func TestGeneratedPrograms(t *testing.T) {
	source, test := program(1, 80)
	dir, s := module(t, source, test)
	log := filepath.Join(t.TempDir(), "log")
	t.Setenv("LOG", log)

	goTest(t, dir)
	plainLog := read(t, log)
	testenv.Must(t, os.Remove(log))
	measured, err := s.Measure(t.Context(), coverage.Run{Flags: []string{"-vet=off"}})
	testenv.Must(t, err)
	t.Run("print the same with probes", func(t *testing.T) {
		if got := read(t, log); got != plainLog || len(got) < 5000 {
			t.Errorf("the logs differ, or are too short: %d and %d bytes", len(got), len(plainLog))
		}
	})

	totals := check(t, s, measured).Totals
	var proven []int
	for _, mode := range []string{"set", "atomic"} {
		goTest(t, dir, "-covermode="+mode, "-coverprofile="+mode+".out")
		inferred, err := s.Read(t.Context(), mode+".out")
		testenv.Must(t, err)
		got := check(t, s, inferred).Totals
		proven = append(proven, got.Branches.Covered)
		t.Run("a profile in mode "+mode+" never contradicts the probes", func(t *testing.T) {
			want := items(t, measured)
			for i, letter := range items(t, inferred) {
				if letter != '?' && byte(letter) != want[i] {
					t.Errorf("item %d is inferred as %c, and measured as %c", i, letter, want[i])
				}
			}
			if got.Statements != totals.Statements || got.Lines != totals.Lines || got.Functions != totals.Functions {
				t.Errorf("the profile gives %+v, and the probes %+v", got, totals)
			}
		})
	}
	if proven[0] < totals.Branches.Covered/4 || proven[1] <= proven[0] {
		t.Errorf("of %d outcomes, set and atomic profiles prove %v", totals.Branches.Covered, proven)
	}

	t.Run("merging", func(t *testing.T) { testMerging(t, dir, s, measured) })
}

// testMerging tries the laws on measured data and on profiles with random counts.
func testMerging(t *testing.T, dir string, s *coverage.Source, measured *coverage.Data) {
	random := rand.New(rand.NewPCG(2, 0))
	blocks := strings.Split(strings.TrimSpace(read(t, filepath.Join(dir, "set.out"))), "\n")[1:]
	parts, joined := []*coverage.Data{measured}, ""
	for _, mode := range []string{"atomic", "set", "atomic", "count"} {
		var text strings.Builder
		for _, block := range blocks {
			fmt.Fprintln(&text, block[:strings.LastIndex(block, " ")], random.IntN(4)*random.IntN(2))
		}
		profile := "mode: " + mode + "\n" + text.String()
		part, err := s.Read(t.Context(), write(t, dir, "part.out", profile))
		testenv.Must(t, err)
		parts, joined = append(parts, part), joined+profile
	}
	merge := func(parts ...*coverage.Data) *coverage.Data {
		data, err := coverage.Merge(parts...)
		testenv.Must(t, err)
		return data
	}
	same := func(law string, a, b *coverage.Data) {
		covered := strings.NewReplacer("?", "0").Replace
		if covered(items(t, a)) != covered(items(t, b)) {
			t.Errorf("merging is not %s", law)
		}
	}
	for _, a := range parts {
		same("idempotent", merge(a, a), a)
		for _, b := range parts {
			same("commutative", merge(a, b), merge(b, a))
			if a != b && strings.Count(items(t, merge(a, b)), "1") <= strings.Count(items(t, a), "1") {
				t.Error("merging adds nothing")
			}
			for _, c := range parts {
				same("associative", merge(merge(a, b), c), merge(a, merge(b, c)))
			}
		}
	}
	together, err := s.Read(t.Context(), write(t, dir, "joined.out", joined))
	testenv.Must(t, err)
	same("what joining the files does", together, merge(parts[1:]...))
}

func TestLineDirectivesMoveNothing(t *testing.T) {
	source, test := program(3, 30)
	source = strings.Replace(source, "\nfunc f10()", "\n//line grammar.y:5000\nfunc f10()", 1)
	source = strings.Replace(source, "\nfunc f20()", "\n//line other.y:9000:1\nfunc f20()", 1)
	dir, s := module(t, source, test)
	t.Setenv("LOG", os.DevNull)
	measured, err := s.Measure(t.Context(), coverage.Run{Flags: []string{"-vet=off"}})
	testenv.Must(t, err)
	goTest(t, dir, "-coverprofile=c.out")
	inferred, err := s.Read(t.Context(), "c.out")
	testenv.Must(t, err)
	if got, want := check(t, s, inferred).Totals.Statements, check(t, s, measured).Totals.Statements; got != want {
		t.Errorf("the profile gives %+v, and the probes %+v", got, want)
	}
}
