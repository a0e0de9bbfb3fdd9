package config

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/qualitygate/qualitygate/internal/config/yamlfile"
	"github.com/qualitygate/qualitygate/internal/finding"
)

// origins has the path of the file that each node of a tree came from.
type origins map[*yaml.Node]string

func (o origins) add(n *yaml.Node, path string) {
	o[n] = path
	for _, child := range n.Content {
		o.add(child, path)
	}
}

// place gives where a node was written. One that merge made stands for its last part.
func (o origins) place(n *yaml.Node) finding.Place {
	for o[n] == "" && len(n.Content) > 0 {
		n = n.Content[len(n.Content)-1]
	}
	return finding.Place{File: o[n], Line: n.Line}
}

func (o origins) problem(n *yaml.Node, format string, args ...any) error {
	return finding.Problem{Place: o.place(n), Message: fmt.Sprintf(format, args...)}
}

type pair struct{ key, value *yaml.Node }

// pairs gives the keys and values of a mapping, also those that "<<" merges in
// from a mapping or a list of them. Of two with one key, the first is in force.
func pairs(n *yaml.Node) []pair {
	var own, merged []pair
	for i, child := range n.Content {
		switch {
		case n.Kind == yaml.SequenceNode, i%2 == 1 && n.Content[i-1].ShortTag() == "!!merge":
			merged = append(merged, pairs(child)...)
		case i%2 == 1:
			own = append(own, pair{n.Content[i-1], child})
		}
	}
	return append(own, merged...)
}

// lookup gives the value under a dotted key, or nil if it is missing or null.
func lookup(n *yaml.Node, key string) *yaml.Node {
	for name := range strings.SplitSeq(key, ".") {
		all := pairs(n)
		i := slices.IndexFunc(all, func(p pair) bool { return p.key.Value == name })
		if n.Kind != yaml.MappingNode || i < 0 || yamlfile.IsNull(all[i].value) {
			return nil
		}
		n = all[i].value
	}
	return n
}

// merge lays one tree over another, and changes neither. Mappings merge key by key.
// Any other value replaces the one below it, except that the lists under the
// top-level keys in appended are joined. A key without a value changes nothing.
func merge(below, above *yaml.Node, appended ...string) *yaml.Node {
	if yamlfile.IsNull(above) {
		return below
	}
	if below.Kind != yaml.MappingNode || above.Kind != yaml.MappingNode {
		return above
	}

	merged := &yaml.Node{Kind: yaml.MappingNode}
	index := map[string]int{}
	for _, p := range slices.Concat(inForce(below), inForce(above)) {
		i, both := index[p.key.Value]
		if !both {
			index[p.key.Value] = len(merged.Content) + 1
			merged.Content = append(merged.Content, p.key, p.value)
			continue
		}

		old := merged.Content[i]
		if slices.Contains(appended, p.key.Value) && old.Kind == yaml.SequenceNode && p.value.Kind == yaml.SequenceNode {
			merged.Content[i] = &yaml.Node{Kind: yaml.SequenceNode, Content: slices.Concat(old.Content, p.value.Content)}
		} else {
			merged.Content[i] = merge(old, p.value)
		}
	}
	return merged
}

// inForce is pairs without the keys that an earlier one hides.
func inForce(n *yaml.Node) []pair {
	seen := map[string]bool{}
	return slices.DeleteFunc(pairs(n), func(p pair) bool {
		hidden := seen[p.key.Value]
		seen[p.key.Value] = true
		return hidden
	})
}
