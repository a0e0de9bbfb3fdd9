// Package linters registers the bundled linters and formatters. Each has its own
// directory, with its fixtures in testdata, and one line here.
package linters

import (
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/ineffassign"
)
