package alerts

import (
	_ "embed"

	"github.com/qualitygate/qualitygate/internal/rule"
)

//go:embed README.md
var page string

func init() {
	rule.Register(rule.Rule{Name: "alerts", Group: "release", Page: page})
}
