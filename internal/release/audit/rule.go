package audit

import (
	_ "embed"

	"github.com/qualitygate/qualitygate/internal/rule"
)

//go:embed README.md
var page string

func init() {
	rule.Register(rule.Rule{Name: "audit", Group: "release", Page: page})
}
