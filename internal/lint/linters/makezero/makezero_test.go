package makezero

import (
	"fmt"
	"strings"
	"testing"
)

func TestOtherLinesOfTheLogAreKept(t *testing.T) {
	var log strings.Builder
	fmt.Fprintln(withoutWarning{&log}, "WARNING: could not determine with certainty if s is a slice (missing object type)")
	fmt.Fprintln(withoutWarning{&log}, "another line")
	if log.String() != "another line\n" {
		t.Errorf("got %q", &log)
	}
}
