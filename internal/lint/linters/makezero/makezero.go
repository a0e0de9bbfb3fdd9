// Package makezero adapts github.com/ashanbrown/makezero/v2.
package makezero

import (
	"bytes"
	"io"
	"log"
	"sync"

	"github.com/ashanbrown/makezero/v2/pkg/analyzer"
	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/lint/linters/adapt"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "makezero", Group: rule.Linters, Needs: rule.Types,
		Summary: "Finds appends to a slice that was made with a length.",
		URL:     "https://github.com/ashanbrown/makezero",
		Maker:   rule.With(rule.Zero[settings], build),
	})
}

type settings struct {
	Always bool `yaml:"always"`
}

func build(s settings, _ rule.Env) ([]*analysis.Analyzer, error) {
	quiet.Do(func() { log.SetOutput(withoutWarning{log.Writer()}) })
	return adapt.Configure(analyzer.NewAnalyzer(), adapt.FlagsOf(s))
}

var quiet sync.Once

// withoutWarning drops the line that the library logs for each append to a variable
// of another file. It tells a user nothing.
type withoutWarning struct{ io.Writer }

func (w withoutWarning) Write(line []byte) (int, error) {
	if bytes.HasSuffix(line, []byte("is a slice (missing object type)\n")) {
		return len(line), nil
	}
	return w.Writer.Write(line)
}
