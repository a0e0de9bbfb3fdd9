package capture_test

import (
	"context"
	"io"
	"math/big"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/lanes/capture"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
)

func printed(t *testing.T, stdout string) *capture.Output {
	t.Helper()
	out := capture.New(record.Discard, 64)
	t.Cleanup(out.Close)
	testenv.Must(t, out.Keep(t.TempDir()))
	_, err := io.WriteString(out.Stdout, stdout)
	testenv.Must(t, err)
	return out
}

// The scripts run go test itself. These are the orders of its lines that they
// cannot bring about at will.
func TestNoTestRanOnlyIfNoPackageRanOne(t *testing.T) {
	const (
		alone  = "testing: warning: no tests to run\nPASS\nok  \tm/a\t0.002s\n"
		listed = "ok  \tm/b\t0.002s [no tests to run]\n"
		busy   = "ok  \tm/c\t(cached)\n"
		mixed  = `{"Action":"output","Package":"m/a","Output":"testing: warning: no tests to run\n"}
{"Action":"output","Package":"m/c","Output":"ok  \tm/c\t0.002s\n"}
{"Action":"output","Package":"m/a","Output":"ok  \tm/a\t0.002s [no tests to run]\n"}
`
	)
	for output, want := range map[string]bool{
		alone + listed: true, listed + alone: true, alone + busy: false, busy + alone: false, listed + busy: false, mixed: false,
		"testing: warning: no tests to run\n" + listed + busy: false,
		listed + "FAIL\tm/c\t0.002s\n":                        false,
		listed + "a table\twith tabs\n":                       true,
		"ok, and no go test at all\n":                         false,
	} {
		if got := printed(t, output).Tests.NoTestRan(); got != want {
			t.Errorf("NoTestRan() is %v for\n%s", got, output)
		}
	}
}

func TestAMentionOfASkipIsNoSkip(t *testing.T) {
	if got := printed(t, "grep -c '--- SKIP: ' log\npartial--- SKIP: TestA (0.00s)\n").Tests; got.Skipped != 1 || got.FirstSkipped != "TestA" {
		t.Errorf("got %+v, want only TestA", got)
	}
}

func TestAnInterruptedCheckHoldsNothing(t *testing.T) {
	out, a := printed(t, "ok\n"), &lanes.Assert{StdoutContains: lanes.Texts{"ok"}, StdoutMatches: lanes.Patterns{"ok"}, MinLines: 1}
	ctx, interrupt := context.WithCancel(t.Context())
	before := out.Check(ctx, a, 0)
	interrupt()
	if after := out.Check(ctx, a, 0); len(before) != 0 || len(after) != 3 {
		t.Errorf("the reasons are %q, and after the interrupt %q", before, after)
	}
}

// holds checks stdout against assertions as a config has them.
func holds(t *testing.T, stdout, assertions string) bool {
	t.Helper()
	var a lanes.Assert
	testenv.Must(t, yaml.Unmarshal([]byte(assertions), &a))
	return len(printed(t, stdout).Check(t.Context(), &a, 0)) == 0
}

func TestJSONValuesAreEqualOnlyInEveryPart(t *testing.T) {
	for _, c := range []struct {
		stdout, want string
		holds        bool
	}{
		{`[1, 2]`, `[1]`, false},
		{`{"k": 1}`, `{k: 2}`, false},
		{`{"k": [null, true, "2024-01-02"]}`, `{k: [null, true, 2024-01-02]}`, true},
		{`1e2`, `100`, true},
		{`[31, 1000, 0.5, -1, 0]`, `[0x1f, 1_000, +.5, -1., -0.0]`, true},
		{`[100000000000000000000000]`, `[100000000000000000000001]`, false},
		{`100000000000000000000001`, `100000000000000000000001`, true},
		{`0.1`, `0.10000000000000000001`, false},
		{"1." + strings.Repeat("0", 1<<20), `1`, true},
		{"1." + strings.Repeat("0", 1<<20) + "1", `1`, false},
		{strings.Repeat("[", 20000) + strings.Repeat("]", 20000), `[]`, false},
	} {
		if got := holds(t, c.stdout, `json-equals: {"@this": `+c.want+`}`); got != c.holds {
			t.Errorf("%.30s equals %s: %v", c.stdout, c.want, got)
		}
	}
}

// math/big says how the numbers are ordered.
func TestJSONGteRoundsNothing(t *testing.T) {
	numbers := []string{
		"0", "-0.0", "0.1", "0.10000000000000000001", "-1", "-1.5", "-10", "2", "10", "1e1", "0.01E+3", "1e-30",
		"9007199254740992", "9007199254740993", "18446744073709551616", "18446744073709551617",
	}
	for _, got := range numbers {
		for _, least := range numbers {
			a, _ := new(big.Rat).SetString(got)
			b, _ := new(big.Rat).SetString(least)
			if want := a.Cmp(b) >= 0; holds(t, `{"n": [`+got+`]}`, `json-gte: {"n[0]": `+least+`}`) != want {
				t.Errorf("%s >= %s must be %v", got, least, want)
			}
		}
	}
}
