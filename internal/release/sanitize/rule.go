package sanitize

import (
	_ "embed"

	"github.com/qualitygate/qualitygate/internal/rule"
)

//go:embed README.md
var page string

func init() {
	rule.Register(rule.Rule{Name: "sanitize", Group: "release", Page: page})
}
