// Package coverage reads, merges, measures and checks the coverage of lines,
// branches, functions and statements.
package coverage

// Options are the coverage section of the config.
type Options struct{}

// DefaultOptions gives the options that hold where the config sets none.
func DefaultOptions() Options { return Options{} }
