package verdict

import (
	_ "embed"

	"github.com/qualitygate/qualitygate/internal/rule"
)

//go:embed README.md
var page string

func init() {
	rule.Register(rule.Rule{Name: "coverage", Group: "coverage", Page: page})
}
