package boundary

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/qualitygate/qualitygate/internal/sys/glob"
)

// Options say which imports are forbidden. The zero value forbids none.
type Options struct {
	// Layers lists the layers from the top, each with its peers. A layer imports only later ones.
	Layers []Globs `yaml:"layers" check:"glob"`
	// Deny lists other imports that are forbidden.
	Deny []Denial `yaml:"deny"`
	// Tests has test files checked too.
	Tests bool `yaml:"tests"`
	// Exclude has globs for files that draw no finding.
	Exclude []string `yaml:"exclude" check:"glob"`
}

// A Denial forbids some directories to import some packages directly.
type Denial struct {
	// From has the importing directories. Without it, the denial is for all.
	From Globs `yaml:"from" check:"glob"`
	// Except takes directories out of From.
	Except Globs `yaml:"except" check:"glob"`
	// To has import paths, or directories of the project.
	To Globs `yaml:"to"`
	// Why is the reason, which each finding repeats.
	Why string `yaml:"why"`
}

// Globs is a list of globs, for which a config may also give a single one.
type Globs []string

// UnmarshalYAML takes a glob or a list of them.
func (g *Globs) UnmarshalYAML(n *yaml.Node) error {
	items := []*yaml.Node{n}
	if n.Kind == yaml.SequenceNode {
		items = n.Content
	}

	*g = nil
	for _, item := range items {
		var pattern string
		if item.Decode(&pattern) != nil {
			return errors.New("want a glob, or a list of globs such as [a, b]")
		}
		*g = append(*g, pattern)
	}
	return checkGlobs(*g)
}

func checkGlobs(patterns []string) error {
	for _, pattern := range patterns {
		if err := glob.Check(pattern); err != nil {
			return err
		}
		if strings.HasSuffix(pattern, "...") {
			return fmt.Errorf("%q is a package pattern: a glob covers the directories below it without the dots", pattern)
		}
	}
	return nil
}

// Configured reports whether the options forbid anything.
func (o Options) Configured() bool { return len(o.Layers)+len(o.Deny) > 0 }

// Validate says what is wrong with the options, if anything.
func (o Options) Validate() error {
	parts := slices.Concat(o.Layers...)
	if err := checkGlobs(parts); err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, part := range parts {
		if seen[path.Clean(part)] {
			return fmt.Errorf("the layers list %q twice", part)
		}
		seen[path.Clean(part)] = true
	}

	for _, d := range o.Deny {
		if len(d.To) == 0 || strings.TrimSpace(d.Why) == "" {
			return errors.New("each entry of deny needs `to`, and a reason in `why`")
		}
		if err := checkGlobs(slices.Concat(d.From, d.Except, d.To)); err != nil {
			return err
		}
	}
	return nil
}
