// Package release checks whether a commit is safe to tag.
package release

// Options are the release section of the config.
type Options struct{}

// DefaultOptions gives the options that hold where the config sets none.
func DefaultOptions() Options { return Options{} }
