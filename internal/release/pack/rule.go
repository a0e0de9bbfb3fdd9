package pack

import (
	_ "embed"

	"github.com/qualitygate/qualitygate/internal/rule"
)

//go:embed README.md
var page string

func init() {
	rule.Register(rule.Rule{Name: "pack", Group: "release", Page: page})
}
