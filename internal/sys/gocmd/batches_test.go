package gocmd_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
)

func TestBatchesFitTheCommandLineOfWindows(t *testing.T) {
	var packages []string
	for i := range 3000 {
		packages = append(packages, fmt.Sprintf("example.com/monorepo/service%d", i))
	}
	flags := []string{"-run=" + strings.Repeat("x", 10_000)}

	batches := gocmd.Batches(packages, flags)
	if !slices.Equal(slices.Concat(batches...), packages) || len(batches) > 6 {
		t.Errorf("the %d batches are too many, or not all of the packages in order", len(batches))
	}
	for _, batch := range batches {
		if line := "go test " + strings.Join(slices.Concat(batch, flags), " "); len(line) > 32_767 {
			t.Errorf("a command line has %d characters", len(line))
		}
	}
}
