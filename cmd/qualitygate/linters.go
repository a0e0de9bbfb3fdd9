//go:build !nolinters

package main

// The nolinters tag leaves the bundled linters out, for a binary that links in
// a third of the time.
import _ "github.com/qualitygate/qualitygate/internal/lint/linters"
