package gosec

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/securego/gosec/v2/analyzers"
	"golang.org/x/tools/go/analysis"
)

// faults collects the failures that the library would only log, or die of. It
// runs one analyzer at a time, so no lock is needed.
type faults struct{ errs []error }

// Write takes a line of the library's log.
func (f *faults) Write(line []byte) (int, error) {
	if bytes.HasPrefix(line, []byte("Error building the SSA")) {
		f.errs = append(f.errs, errors.New(string(bytes.TrimSpace(line))))
	}
	return len(line), nil
}

// guard makes the analyzers recover from panics. The library runs them on
// goroutines of its own, where no driver could.
func (f *faults) guard(defs map[string]analyzers.AnalyzerDefinition, suppressed map[string]bool) (map[string]analyzers.AnalyzerDefinition, map[string]bool) {
	for id, def := range defs {
		a := def.Create(def.ID, def.Description)
		run := a.Run
		a.Run = func(pass *analysis.Pass) (any, error) {
			defer func() {
				if cause := recover(); cause != nil {
					f.errs = append(f.errs, fmt.Errorf("%s panicked: %v", id, cause))
				}
			}()
			return run(pass)
		}
		def.Create = func(string, string) *analysis.Analyzer { return a }
		defs[id] = def
	}
	return defs, suppressed
}
