package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

var (
	editorDir   = flag.String("editor-dir", "", "a copy of a module with a .golangci.yml, which BenchmarkEditor edits")
	editorFile  = flag.String("editor-file", "", "the file that it edits, from there")
	editorTyped = flag.Int("editor-typed", 0, "how many more edits it makes, to see the server's memory on Linux")
)

// BenchmarkEditor times the server against the static gate, each after an edit to the
// file's first function that neither has seen.
func BenchmarkEditor(b *testing.B) {
	if *editorDir == "" {
		b.Skip("it needs -editor-dir")
	}
	e := startEditor(b, *editorDir, os.Getenv("QUALITYGATE_CACHE"), "--golangci", ".golangci.yml")
	e.initialize()
	text := e.read(*editorFile)
	defer e.save(*editorFile, text)
	edited := func() string {
		body := regexp.MustCompile(`(?m)^func .*\{\n`).FindStringIndex(text)[1]
		return fmt.Sprintf("%s\t_ = %q\n%s", text[:body], time.Now(), text[body:])
	}

	var gate, quick, all []float64
	for range 8 {
		e.save(*editorFile, edited())
		began := time.Now()
		e.cli(e.dir, "--golangci", ".golangci.yml")
		gate = append(gate, time.Since(began).Seconds())
	}
	e.open(*editorFile, text)
	for range 8 {
		began := time.Now()
		e.change(*editorFile, object{"text": edited()})
		e.checked(*editorFile, "the quick rules")
		quick = append(quick, time.Since(began).Seconds())
		e.checked(*editorFile, "all rules")
		all = append(all, time.Since(began).Seconds())
		time.Sleep(time.Second)
	}
	// The first run of each warms it.
	middle := func(times []float64) float64 { return slices.Sorted(slices.Values(times[1:]))[3] }
	fmt.Printf("gate %.2f s, quick rules %.3f s (%.3f), all rules %.2f s (%.2f)\n", middle(gate), middle(quick), middle(quick)/middle(gate), middle(all), middle(all)/middle(gate))

	for i := 1; i <= *editorTyped; i++ {
		if e.retype(*editorFile, edited()); i%100 == 0 {
			status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", e.server.Process.Pid))
			testenv.Must(b, err)
			fmt.Println(i, "edits:", strings.Fields(strings.Join(regexp.MustCompile(`Vm(HWM|RSS).*`).FindAllString(string(status), -1), " ")))
		}
	}
}
