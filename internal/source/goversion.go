package source

import (
	"cmp"
	"fmt"
	"go/version"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// TooNew returns an error if the module is written in a later Go than the
// parser and type checker in this binary know.
func (m *Module) TooNew() error {
	if m.File.Go == nil || !NewerGo("go"+m.File.Go.Version) {
		return nil
	}
	return finding.Problemf(filepath.Join(m.Dir, "go.mod"), m.File.Go.Syntax.Start.Line,
		"the module needs %s", RebuildAdvice("go"+m.File.Go.Version))
}

// NewerGo reports whether a version such as "go1.27.3" is of a later language
// than the one that this binary was built with.
func NewerGo(v string) bool {
	own, _, _ := strings.Cut(runtime.Version(), " ")
	// A development build has no valid version, and is later than any.
	return version.Compare(version.Lang(v), cmp.Or(version.Lang(own), version.Lang(v))) > 0
}

// RebuildAdvice ends a message about code that needs Go version v.
func RebuildAdvice(v string) string {
	return fmt.Sprintf("%s, but qualitygate was built with %s: rebuild it with %s or later, by `go install ./cmd/qualitygate` in its checkout",
		v, runtime.Version(), version.Lang(v))
}
