package doclinks

import (
	_ "embed"

	"github.com/qualitygate/qualitygate/internal/rule"
)

//go:embed README.md
var manual string

func init() {
	rule.Register(rule.Rule{Name: "docs", Group: "release", Page: manual})
}
