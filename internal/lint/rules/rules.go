// Package rules lists our own static rules. Importing a rule registers it.
package rules

import (
	_ "github.com/qualitygate/qualitygate/analyzers/boundary"
	_ "github.com/qualitygate/qualitygate/analyzers/complexity"
	_ "github.com/qualitygate/qualitygate/analyzers/doccover"
	_ "github.com/qualitygate/qualitygate/analyzers/orphan"
	_ "github.com/qualitygate/qualitygate/dircap"
	_ "github.com/qualitygate/qualitygate/dupdetect"
	_ "github.com/qualitygate/qualitygate/internal/lint/noassert"
)
