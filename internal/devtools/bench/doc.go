// Package bench times qualitygate against golangci-lint and jscpd on a project
// of one's choice. `make bench` runs it, and docs/measurements.md has the method.
package bench
