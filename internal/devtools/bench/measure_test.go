//go:build unix

package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

// A tool is a command line, and where it runs. Those of one program share caches.
type tool struct {
	program, name, dir string
	args               []string
}

// A sample has times in seconds, and the peak memory of the largest process in MB.
// CPU is the user and system time of all processes.
type sample struct{ Wall, CPU, Peak float64 }

func (s *site) measure(t tool) sample {
	cmd := exec.Command(t.args[0], t.args[1:]...)
	cmd.Dir = t.dir
	cmd.Env = append(os.Environ(), "PWD="+t.dir, "GOCACHE="+s.cache(t, builds),
		"GOLANGCI_LINT_CACHE="+s.cache(t, results), "QUALITYGATE_CACHE="+s.cache(t, results))
	began := time.Now()
	out, err := cmd.CombinedOutput()
	took := time.Since(began)

	// Status 1 is findings. A tool that could not load the code would only look fast.
	state := cmd.ProcessState
	if code := state.ExitCode(); code != 0 && code != 1 || bytes.Contains(out, []byte("(typecheck)")) {
		s.b.Fatalf("%s: %v\n%s", t.args, err, out[max(0, len(out)-2000):])
	}

	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts in bytes
		peak /= 1024
	}
	return sample{took.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peak}
}

// A row is one case of the table.
type row struct {
	name string
	runs int
	// primed has each tool run once beforehand, to fill its caches.
	primed bool
	// before, if set, is called before each run that counts.
	before func(tool)
}

const tableHead = `| Case | Runs | qualitygate | CPU | Peak | Peer | Its time | Its CPU | Its peak | Ratio | CPU ratio |
|---|---|---|---|---|---|---|---|---|---|---|
`

// compare runs the tools in turn, and prints a line for each of the first one's peers.
func (s *site) compare(r row, tools ...tool) {
	s.sample(r, slices.DeleteFunc(slices.Clone(tools), func(t tool) bool { return !s.runs(t) }))

	ours := s.load(r, tools[0])
	for _, t := range tools[1:] {
		peer := s.load(r, t)
		if ours == nil || peer == nil {
			continue
		}
		a, b := summarize(ours), summarize(peer)
		fmt.Printf("| %s | %d | %.2f s | %.2f s | %.0f MB | %s | %.2f s | %.2f s | %.0f MB | %.3f | %.3f |\n",
			r.name, min(len(ours), len(peer)), a.Wall, a.CPU, a.Peak, t.name, b.Wall, b.CPU, b.Peak, a.Wall/b.Wall, a.CPU/b.CPU)
	}
}

func (s *site) runs(t tool) bool {
	return *onlyFlag == "" || slices.Contains(strings.Split(*onlyFlag, ","), t.program)
}

// sample measures the tools, and stores their samples in the place of earlier ones.
func (s *site) sample(r row, tools []tool) {
	if r.primed {
		for _, t := range tools {
			s.measure(t)
		}
	}

	samples := make([][]sample, len(tools))
	for range r.runs {
		for i, t := range tools {
			if r.before != nil {
				r.before(t)
			}
			samples[i] = append(samples[i], s.measure(t))

			data, err := json.Marshal(samples[i])
			testenv.Must(s.b, err)
			testenv.Must(s.b, os.WriteFile(s.samplesPath(r, t), data, 0o666))
		}
	}
}

// load gives nil if the tool has never run in this case.
func (s *site) load(r row, t tool) (samples []sample) {
	if data, err := os.ReadFile(s.samplesPath(r, t)); err == nil {
		testenv.Must(s.b, json.Unmarshal(data, &samples))
	}
	return samples
}

func (s *site) samplesPath(r row, t tool) string {
	return filepath.Join(s.state, url.QueryEscape(r.name+" "+t.name)+".json")
}

// summarize gives the median times and the highest peak.
func summarize(samples []sample) sample {
	var wall, cpu []float64
	var peak float64
	for _, s := range samples {
		wall, cpu, peak = append(wall, s.Wall), append(cpu, s.CPU), max(peak, s.Peak)
	}
	return sample{median(wall), median(cpu), peak}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
