package secrets

import (
	"flag"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

var dirFlag = flag.String("dir", "", "the repository to measure on")

// BenchmarkGitGrep runs sanitize and docs, and git grep with sanitize's patterns,
// in turn. The patterns are one alternation, which is git's quickest form.
func BenchmarkGitGrep(b *testing.B) {
	if *dirFlag == "" {
		b.Fatal("name a repository: -args -dir PATH")
	}
	binary := filepath.Join(b.TempDir(), "qualitygate")
	testenv.Must(b, exec.CommandContext(b.Context(), "go", "build", "-o", binary, "../../cmd/qualitygate").Run())
	var patterns []string
	for _, s := range shapes {
		patterns = append(patterns, strings.TrimPrefix(s.pattern().String(), "^"))
	}
	var ours, gits []float64
	for b.Loop() {
		ours = append(ours, milliseconds(b, binary, "release", "--only", "sanitize,docs"))
		gits = append(gits, milliseconds(b, "git", "grep", "-cP", "-e", strings.Join(patterns, "|")))
	}
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours), "ms-qualitygate")
	b.ReportMetric(median(gits), "ms-git-grep")
	b.ReportMetric(median(ours)/median(gits), "ratio")
}

func milliseconds(b *testing.B, program string, args ...string) float64 {
	cmd := exec.CommandContext(b.Context(), program, args...)
	cmd.Dir = *dirFlag
	began := time.Now()
	out, err := cmd.CombinedOutput()
	// Status 1 is findings, or no match. A run that broke off would only look fast.
	if code := cmd.ProcessState.ExitCode(); code != 0 && code != 1 {
		b.Fatalf("%s: %v\n%s", program, err, out)
	}
	return time.Since(began).Seconds() * 1000
}
