// Package errname adapts github.com/Antonboom/errname.
package errname

import (
	"github.com/Antonboom/errname/pkg/analyzer"

	"github.com/qualitygate/qualitygate/internal/rule"
)

func init() {
	rule.Register(rule.Rule{
		Name: "errname", Group: rule.Linters, Needs: rule.Types,
		Summary: "Checks that error variables begin with Err, and that error types end in Error.",
		URL:     "https://github.com/Antonboom/errname",
		Maker:   rule.Fixed(analyzer.New),
	})
}
