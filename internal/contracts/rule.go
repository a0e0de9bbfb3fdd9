package contracts

import (
	_ "embed"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/rule"
)

//go:embed README.md
var page string

func init() {
	rule.Register(rule.Rule{Name: "contract", Group: "contracts", Page: page})
	config.Register("contracts", DefaultOptions)
}
