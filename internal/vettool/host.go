package vettool

import (
	"fmt"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// Scan runs the syntax rules on the project at dir, for another host that caches
// results by package as go vet does. The key changes when a package's findings
// may change though its files have not. The function gives the findings in a
// directory, or why it could not be checked.
func Scan(dir string) (cache.Key, func(dir string) ([]finding.Finding, error)) {
	s, err := scanProject(dir)
	if err != nil {
		return cache.Key{}, func(string) ([]finding.Finding, error) { return nil, err }
	}
	return s.key, func(pkg string) ([]finding.Finding, error) {
		own := s.shares[pkg]
		if own == nil {
			return nil, fmt.Errorf("%s is not a package of the project at %s", pkg, dir)
		}
		return own.Findings, own.err()
	}
}
