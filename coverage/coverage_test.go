package coverage_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/qualitygate/qualitygate/coverage"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

const (
	sign = `package shop

func Sign(n int) int {
	if n < 0 {
		return -1
	}
	return 1
}
`
	signTest = `package shop

import "testing"

func TestPos(t *testing.T) { Sign(1) }
`
	negative = `mode: set
example.com/shop/shop.go:3.22,4.11 1 1
example.com/shop/shop.go:4.11,6.3 1 1
example.com/shop/shop.go:7.2,7.10 1 0
`
)

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

func TestMeasureSaveMergeAndCheck(t *testing.T) {
	dir, s := module(t, sign, signTest)
	var output, saved bytes.Buffer
	measured, err := s.Measure(t.Context(), coverage.Run{Flags: []string{"-v"}, Output: &output})
	testenv.Must(t, err)
	if !strings.Contains(output.String(), "--- PASS: TestPos") {
		t.Errorf("the output is %q", &output)
	}
	res := check(t, s, measured)
	want := []coverage.File{{
		Path: "shop.go",
		Metrics: coverage.Metrics{Lines: coverage.Count{Covered: 2, Total: 3}, Branches: coverage.Count{Covered: 1, Total: 2},
			Functions: coverage.Count{Covered: 1, Total: 1}, Statements: coverage.Count{Covered: 2, Total: 3}},
		Gaps: []coverage.Gap{{Line: 4, Column: 5, Symbol: "Sign", Metric: "branches", Message: "n < 0 was never true"}},
	}}
	if diff := cmp.Diff(want, res.Files); diff != "" || res.Pass() || len(res.Failures) != 3 {
		t.Errorf("failures %q, files -want +got:\n%s", res.Failures, diff)
	}

	// The other half comes from PowerShell, and the checkout now has its line ends.
	_, err = measured.WriteTo(&saved)
	testenv.Must(t, err)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(negative)
	testenv.Must(t, err)
	write(t, dir, "shop.go", strings.ReplaceAll(sign, "\n", "\r\n"))
	s, err = coverage.Open(coverage.Request{Dir: dir, Options: coverage.DefaultOptions()})
	testenv.Must(t, err)
	both, err := s.Read(t.Context(), write(t, dir, "saved.json", saved.String()), write(t, dir, "wide.out", wide))
	testenv.Must(t, err)
	if res := check(t, s, both); !res.Pass() {
		t.Errorf("both halves fail: %q", res.Failures)
	}
	if check(t, s, measured).Pass() {
		t.Error("merging has changed one of its parts")
	}
}

func TestAnEndlessLineIsPassedOnInPieces(t *testing.T) {
	const size = 3 << 20
	_, s := module(t, sign, signTest+`
func TestLoud(t *testing.T) {
	for range 3 << 10 {
		print("`+strings.Repeat("~", 1<<10)+`")
	}
}`)
	var output bytes.Buffer
	_, err := s.Measure(t.Context(), coverage.Run{Flags: []string{"-v", "-vet=off"}, Output: &output})
	testenv.Must(t, err)
	if got := strings.Count(output.String(), "~"); got != size {
		t.Errorf("%d of %d bytes were passed on", got, size)
	}
	for line := range strings.Lines(output.String()) {
		if len(line) > size/2 {
			t.Errorf("a line of %d bytes was held back", len(line))
		}
	}
}

func TestDataThatCannotBeChecked(t *testing.T) {
	dir, s := module(t, sign, signTest)
	before, err := s.Read(t.Context(), write(t, dir, "c.out", negative))
	testenv.Must(t, err)
	_, err = s.Check(t.Context(), &coverage.Data{})
	wantError(t, err, "no data")
	_, err = s.Read(t.Context(), write(t, dir, "long.out", strings.Repeat("x", 1<<20)))
	wantError(t, err, "long.out:1: not a coverage profile: the line is longer than 64 KiB")
	huge := write(t, dir, "huge.json", "{")
	testenv.Must(t, os.Truncate(huge, 1<<30))
	_, err = s.Read(t.Context(), huge)
	wantError(t, err, "the data is larger than")

	open := func(opts coverage.Options) *coverage.Source {
		s, err := coverage.Open(coverage.Request{Dir: dir, Options: opts})
		testenv.Must(t, err)
		return s
	}
	_, err = open(coverage.Options{Exclude: []string{"shop.go"}}).Check(t.Context(), before)
	wantError(t, err, "no statement to cover")

	write(t, dir, "shop.go", sign+"\n// more\n")
	s = open(coverage.Options{})
	_, err = s.Check(t.Context(), before)
	wantError(t, err, "the source has changed")
	after, err := s.Read(t.Context(), "c.out")
	testenv.Must(t, err)
	_, err = coverage.Merge(before, after)
	wantError(t, err, "two versions of example.com/shop/shop.go")

	write(t, dir, "broken.go", "package shop\n\nvar _ = nothing\n")
	s = open(coverage.Options{})
	_, err = s.Check(t.Context(), after)
	wantError(t, err, "undefined: nothing")
	_, err = s.Measure(t.Context(), coverage.Run{})
	wantError(t, err, "undefined: nothing")
}

func TestOpenRefusesAModuleForALaterGo(t *testing.T) {
	dir, _ := module(t, sign, signTest)
	write(t, dir, "go.mod", "module example.com/shop\n\ngo 1.999\n")
	_, err := coverage.Open(coverage.Request{Dir: dir})
	wantError(t, err, "1.999")
}

func TestOpenRefuses(t *testing.T) {
	dir, _ := module(t, sign, signTest)
	testenv.Must(t, os.Mkdir(filepath.Join(dir, "bad"), 0o777))
	write(t, dir, "bad/bad.go", "package")
	for want, req := range map[string]coverage.Request{
		"lines is -1":           {Options: coverage.Options{Lines: -1}},
		`unbuilt is "ignore"`:   {Options: coverage.Options{Unbuilt: "ignore"}},
		`"gone" matches no`:     {Options: coverage.Options{Paths: map[string]coverage.Thresholds{"gone": {}}}},
		"./gone matches no":     {Packages: []string{"./gone"}},
		"bad.go:1:8: syntax er": {},
	} {
		req.Dir = dir
		_, err := coverage.Open(req)
		wantError(t, err, want)
	}
}

// Inlined probes make the compiler's time grow with the square of a function's size.
func TestProbesAreNotInlinedIntoAHugeFunction(t *testing.T) {
	const ifs = 150
	huge := "package shop\nfunc Huge(n int) {" + strings.Repeat("if n > 0 { n-- };", ifs) + "}\nfunc Small() { println() }\n"
	_, s := module(t, huge, "package shop\nimport \"testing\"\nfunc TestHuge(*testing.T) { Huge(10) }\n")
	var output bytes.Buffer
	data, err := s.Measure(t.Context(), coverage.Run{Flags: []string{"-vet=off", "-gcflags=-m"}, Output: &output})
	testenv.Must(t, err)

	inlined := func(line string) bool {
		return regexp.MustCompile(`shop.go:` + line + `:\d+: inlining call to _qg`).Match(output.Bytes())
	}
	if inlined("2") || !inlined("3") {
		t.Errorf("probes are inlined in Huge: %v, and in Small: %v", inlined("2"), inlined("3"))
	}
	if got, want := check(t, s, data).Totals.Branches, (coverage.Count{Covered: ifs, Total: 2 * ifs}); got != want {
		t.Errorf("branches are %+v, want %+v", got, want)
	}
}
