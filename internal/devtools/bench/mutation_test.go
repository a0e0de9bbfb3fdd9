//go:build unix

package bench

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

var (
	sampleFlag = flag.Int("sample", 100, "how many mutants BenchmarkMutantsAsPatches applies")
	copiesFlag = flag.Int("copies", 2, "in how many copies of -dir it applies them at once")
	sinceFlag  = flag.String("since", "HEAD", "the ref for BenchmarkMutateSince")
)

// verdicts runs all mutants of -packages, and gives the status of each by its ID.
func verdicts(b *testing.B, flags ...string) map[string]string {
	out := filepath.Join(b.TempDir(), "verdicts.json")
	timed(b, slices.Concat([]string{"qualitygate", "mutate", "--no-cache", "--out", out}, strings.Fields(*packagesFlag), flags)...)
	text, err := os.ReadFile(out)
	testenv.Must(b, err)

	var saved struct {
		Files map[string]struct {
			Mutants map[string]struct{ Status string }
		}
	}
	testenv.Must(b, json.Unmarshal(text, &saved))
	all := map[string]string{}
	for _, file := range saved.Files {
		for id, m := range file.Mutants {
			all[id] = m.Status
		}
	}
	return all
}

// BenchmarkMutantsAsPatches times nothing. It applies a sample of the covered mutants
// as patches, and compares what go test says with their verdicts.
func BenchmarkMutantsAsPatches(b *testing.B) {
	if *dirFlag == "" {
		b.Skip("it needs -dir")
	}
	all := verdicts(b, "--", "-p", strconv.Itoa(*copiesFlag))
	ids := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(id string) bool { return all[id] == "uncovered" })
	rand.New(rand.NewPCG(17, 0)).Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	ids = ids[:min(*sampleFlag, len(ids))]

	var workers sync.WaitGroup
	for some := range slices.Chunk(ids, (len(ids)+*copiesFlag-1) / *copiesFlag) {
		dir := filepath.Join(b.TempDir(), filepath.Base(*dirFlag))
		testenv.Must(b, os.CopyFS(dir, os.DirFS(*dirFlag)))
		workers.Go(func() {
			for _, id := range some {
				if got := patchAndTest(b, dir, id); got != all[id] {
					b.Errorf("mutant %s: %s, and as a patch: %s", id, all[id], got)
				}
			}
		})
	}
	workers.Wait()

	counts := map[string]int{}
	for _, id := range ids {
		counts[all[id]]++
	}
	fmt.Println("compared:", counts)
}

func patchAndTest(b *testing.B, dir, id string) string {
	const script = `qualitygate mutate --id "$0" --diff "$@" > ../patch && git apply ../patch && go build ./... || exit 3
		(ulimit -v 6000000; go test -vet=off -count=1 -failfast -timeout 90s "$@"); status=$?
		git apply -R ../patch || exit 3
		exit $status`
	cmd := exec.CommandContext(b.Context(), "sh", append([]string{"-c", script, id}, strings.Fields(*packagesFlag)...)...)
	cmd.Dir = dir
	out, _ := cmd.CombinedOutput()
	if status, ok := map[int]string{0: "survived", 1: "killed"}[cmd.ProcessState.ExitCode()]; ok {
		return status
	}
	return string(out)
}

// BenchmarkMutantsUnderLoad times nothing. It compares all verdicts with those beside four busy loops.
func BenchmarkMutantsUnderLoad(b *testing.B) {
	if *dirFlag == "" {
		b.Skip("it needs -dir")
	}
	idle := verdicts(b)
	for range 4 {
		loop := exec.CommandContext(b.Context(), "sh", "-c", "while :; do :; done")
		testenv.Must(b, loop.Start())
		b.Cleanup(func() { _ = loop.Wait() })
	}

	for id, status := range verdicts(b) {
		if status != idle[id] {
			b.Errorf("mutant %s: %s when idle, and %s under load", id, idle[id], status)
		}
	}
	fmt.Println("compared:", len(idle))
}

// BenchmarkMutate times mutate against gremlins and go test, with warm build caches.
func BenchmarkMutate(b *testing.B) {
	if *dirFlag == "" {
		b.Skip("it needs -dir")
	}
	b.Setenv("QUALITYGATE_CACHE", b.TempDir())
	plain := []string{"go", "test", "-count=1", "./..."}
	timed(b, plain...)

	report := filepath.Join(b.TempDir(), "report.json")
	ours, _ := timed(b, "qualitygate", "mutate", "--format", "json="+report)
	text, err := os.ReadFile(report)
	testenv.Must(b, err)
	decided := gjson.GetBytes(text, "mutants.killed").Float() + gjson.GetBytes(text, "mutants.survived").Float()

	// With its default limit of time, gremlins gives up on most mutants of a quick suite.
	theirs, out := timed(b, "gremlins", "unleash", "--timeout-coefficient", "30")
	var peer float64
	for _, m := range regexp.MustCompile(`(?:Killed|Lived|Timed out): (\d+)`).FindAllStringSubmatch(out, -1) {
		peer += gjson.Parse(m[1]).Float()
	}
	fmt.Printf("| Mutants in a second | %.0f in %.1f s | %.0f in %.1f s | %.1f |\n", decided, ours, peer, theirs, decided/ours/(peer/theirs))
	ratio(b, "Nothing changed", 5, func() {}, []string{"qualitygate", "mutate"}, plain)
}

// BenchmarkMutateSince times mutate --since against coverage, on -packages.
func BenchmarkMutateSince(b *testing.B) {
	if *dirFlag == "" {
		b.Skip("it needs -dir")
	}
	packages := strings.Fields(*packagesFlag)
	mutate := append([]string{"qualitygate", "mutate", "--no-cache", "--since", *sinceFlag}, packages...)
	coverage := append([]string{"qualitygate", "coverage"}, packages...)
	timed(b, coverage...)
	_, out := timed(b, mutate...)
	fmt.Println(out[strings.LastIndex(strings.TrimSpace(out), "\n")+1:])
	ratio(b, "Changed lines", 3, func() {}, mutate, coverage)
}
