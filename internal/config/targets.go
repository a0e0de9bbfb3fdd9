package config

import (
	"reflect"

	"go.yaml.in/yaml/v3"

	"github.com/qualitygate/qualitygate/internal/source"
)

// autoTargets is the value of `targets` that has them picked from the files' constraints.
const autoTargets = "auto"

// AutoTargets reports whether the config says `targets: auto`.
func (c *Config) AutoTargets() bool { return c.Targets == autoTargets }

// ListedTargets gives the targets that the config lists, without its `tags`.
func (c *Config) ListedTargets() []source.Target { return c.targets }

func (v *validator) targets(n *yaml.Node, key string) {
	switch {
	case n.Kind == yaml.ScalarNode && n.Value == autoTargets:
	case n.Kind == yaml.SequenceNode:
		v.value(n, reflect.TypeFor[[]source.Target](), key, "")
	default:
		v.fail(n, key, "want %s, or a list such as [{goos: linux}, {goos: windows}], not %s", autoTargets, describe(n))
	}
}

func (c *Config) decodeTargets() error {
	list := lookup(c.tree, "targets")
	if list == nil || c.AutoTargets() {
		return nil
	}
	return list.Decode(&c.targets)
}
