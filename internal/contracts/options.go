// Package contracts holds what others rely on to committed snapshots.
package contracts

// Options are the contracts section of the config.
type Options struct{}

// DefaultOptions gives the options that hold where the config sets none.
func DefaultOptions() Options { return Options{} }
