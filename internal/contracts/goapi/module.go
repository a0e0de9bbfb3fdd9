package goapi

import (
	"go/version"
	"path/filepath"
	"strings"

	"github.com/qualitygate/qualitygate/internal/contracts/change"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// GoLine is the symbol of a finding about the go line of a module.
const GoLine = "go"

// A goLine is the least version of Go that a module asks its users for.
type goLine struct {
	// version is "" in a snapshot of format 1.
	version string
	at      finding.Place
}

func goLineOf(m *source.Module) goLine {
	line := goLine{version: "1.16", at: finding.Place{File: filepath.Join(m.Dir, "go.mod"), Line: 1}} // as the go command assumes
	if m.File.Go != nil {
		// go mod tidy turns 1.24 into 1.24.0, which shuts out no release.
		line.version, line.at.Line = strings.TrimSuffix(m.File.Go.Version, ".0"), m.File.Go.Syntax.Start.Line
	}
	return line
}

// moduleChanges compares the go lines, and reports the modules that have moved.
func (a *API) moduleChanges(old *API, moved map[string]string) []finding.Finding {
	var found []finding.Finding
	for path, was := range old.modules {
		if to, ok := moved[path]; ok {
			found = append(found, change.New(change.Breaking, old.top(), "module "+path, "is now "+to))
			path = to
		}

		is, kept := a.modules[path]
		if !kept || was.version == "" || was.version == is.version {
			continue
		}
		class, reason := change.Compatible, "go line lowered from "+was.version+" to "+is.version
		if version.Compare("go"+is.version, "go"+was.version) > 0 {
			class, reason = change.Breaking, "go line raised from "+was.version+" to "+is.version+"; contracts.raised-go sets its class"
		}
		f := change.New(class, is.at, "module "+path, reason)
		f.Package, f.Symbol = path, GoLine
		found = append(found, f)
	}
	return found
}
