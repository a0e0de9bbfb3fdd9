package doclinks

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/qualitygate/qualitygate/internal/sys/glob"
)

// requiredKeys gives the keys of every glob that matches rel.
func requiredKeys(byGlob map[string][]string, rel string) []string {
	var keys []string
	for pattern := range maps.Keys(byGlob) {
		if glob.Match(pattern, rel) {
			keys = append(keys, byGlob[pattern]...)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// lacks checks that the page's front matter gives each key a value.
func (p *page) lacks(keys []string) fault {
	if keys == nil {
		return fault{}
	}
	var values map[string]any
	if err := yaml.Unmarshal(p.frontMatter, &values); err != nil {
		return fault{"front-matter", "the front matter is not YAML keys with values", "quote a value that has a colon in it"}
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return values[key] != nil && values[key] != "" })
	if len(keys) == 0 {
		return fault{}
	}
	return fault{"front-matter", "the front matter lacks " + strings.Join(keys, ", "), "set each between two lines of --- at the top of the file"}
}
