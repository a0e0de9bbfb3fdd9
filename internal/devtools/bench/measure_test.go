//go:build unix

package bench

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A tool is a command line, and where it runs.
type tool struct {
	name, dir string
	args      []string
}

// A sample is one run's wall time, and the peak memory of its largest process in MB.
type sample struct{ seconds, peak float64 }

func (s *site) measure(t tool) sample {
	cmd := exec.Command(t.args[0], t.args[1:]...)
	cmd.Dir = t.dir
	cmd.Env = append(os.Environ(), "PWD="+t.dir, "GOCACHE="+filepath.Join(s.state, "go"),
		"GOLANGCI_LINT_CACHE="+filepath.Join(s.state, "lint"), "QUALITYGATE_CACHE="+filepath.Join(s.state, "ours"))
	began := time.Now()
	out, err := cmd.CombinedOutput()
	took := time.Since(began)
	// Status 1 is findings. A tool that could not load the code would only look fast.
	if code := cmd.ProcessState.ExitCode(); code != 0 && code != 1 || bytes.Contains(out, []byte("(typecheck)")) {
		s.b.Fatalf("%s: %v\n%s", t.args, err, out[max(0, len(out)-2000):])
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts in bytes
		peak /= 1024
	}
	return sample{took.Seconds(), peak}
}

// compare runs the tools in turn, each after a call of prepare, and prints a
// row for each of the peers.
func (s *site) compare(name string, runs int, prepare func(), tools ...tool) {
	samples := make([][]sample, len(tools))
	for range runs {
		for i, t := range tools {
			prepare()
			samples[i] = append(samples[i], s.measure(t))
		}
	}
	ours := summarize(samples[0])
	for i, t := range tools[1:] {
		peer := summarize(samples[i+1])
		fmt.Printf("| %s | %d | %.2f s | %.0f MB | %s | %.2f s | %.0f MB | %.3f |\n",
			name, runs, ours.seconds, ours.peak, t.name, peer.seconds, peer.peak, ours.seconds/peer.seconds)
	}
}

// summarize gives the median time and the highest peak.
func summarize(samples []sample) sample {
	var times []float64
	var peak float64
	for _, s := range samples {
		times, peak = append(times, s.seconds), max(peak, s.peak)
	}
	slices.Sort(times)
	return sample{(times[(len(times)-1)/2] + times[len(times)/2]) / 2, peak}
}
