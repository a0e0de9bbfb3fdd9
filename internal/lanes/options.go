// Package lanes runs a project's declared checks in a sandbox.
package lanes

// Options are the lanes section of the config, by name.
type Options map[string]struct{}
