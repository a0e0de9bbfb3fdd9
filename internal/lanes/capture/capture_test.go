package capture_test

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/lanes/capture"
)

func printed(t *testing.T, stdout string) *capture.Output {
	t.Helper()
	out := capture.New(io.Discard, 64)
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
		if got := printed(t, output).Tests.None(); got != want {
			t.Errorf("None() is %v for\n%s", got, output)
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

func TestJSONValuesAreEqualOnlyInEveryPart(t *testing.T) {
	for _, c := range []struct {
		stdout string
		want   any
		holds  bool
	}{
		{`[1, 2]`, []any{1}, false},
		{`{"k": 1}`, map[string]any{"k": 2}, false},
		{`1e2`, 100, true},
		{"1." + strings.Repeat("0", 1<<20), 1, true},
		{strings.Repeat("9", 1<<20), 1, false},
		{strings.Repeat("[", 20000) + strings.Repeat("]", 20000), []any{}, false},
	} {
		reasons := printed(t, c.stdout).Check(t.Context(), &lanes.Assert{JSONEquals: map[string]any{"@this": c.want}}, 0)
		if holds := len(reasons) == 0; holds != c.holds {
			t.Errorf("%.20s against %v: %q", c.stdout, c.want, reasons)
		}
	}
}
