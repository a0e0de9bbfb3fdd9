package lanes

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"
)

// An Assert says what must be true of a command's outcome.
type Assert struct {
	Exit           int      `yaml:"exit" check:"min=0"`
	StdoutContains Texts    `yaml:"stdout-contains"`
	StderrContains Texts    `yaml:"stderr-contains"`
	StdoutMatches  Patterns `yaml:"stdout-matches"`
	StderrMatches  Patterns `yaml:"stderr-matches"`
	// MinLines counts the lines of stdout that are not blank.
	MinLines int `yaml:"min-lines" check:"min=1"`
	// JSONEquals and JSONGte have paths into the JSON on stdout as their keys.
	JSONEquals map[string]*Value  `yaml:"json-equals"`
	JSONGte    map[string]*Number `yaml:"json-gte"`
}

// UnmarshalYAML refuses an assertion that was left blank, and so could not fail.
func (a *Assert) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind != yaml.MappingNode || len(n.Content) == 0 {
		return errors.New("want assertions, such as {stdout-contains: ok}")
	}
	for pair := range slices.Chunk(n.Content, 2) {
		if value := pair[1]; value.ShortTag() == "!!null" || value.Value == "" && len(value.Content) == 0 {
			return fmt.Errorf("%s is empty, so it asserts nothing", pair[0].Value)
		}
	}

	type fields Assert
	return n.Decode((*fields)(a))
}

// Validate refuses what no command could satisfy.
func (a Assert) Validate() error {
	if a.Exit > math.MaxUint8 {
		return fmt.Errorf("exit is %d, and no status is above 255", a.Exit)
	}
	for _, path := range slices.Sorted(maps.Keys(a.JSONGte)) {
		if a.JSONGte[path] == nil {
			return fmt.Errorf("json-gte: %s needs a number", path)
		}
	}
	return nil
}

// Texts are written as one text, or as a list of them.
type Texts []string

// UnmarshalYAML reads either form.
func (t *Texts) UnmarshalYAML(n *yaml.Node) error {
	items := []*yaml.Node{n}
	if n.Kind == yaml.SequenceNode {
		items = n.Content
	}

	for _, item := range items {
		var text string
		if item.Decode(&text) != nil || text == "" {
			return errors.New("want a text that is not empty, or a list of them")
		}
		*t = append(*t, text)
	}
	return nil
}

// Patterns are regular expressions in which ^ and $ match at each line.
type Patterns []string

// UnmarshalYAML reads one expression, or a list of them.
func (p *Patterns) UnmarshalYAML(n *yaml.Node) error {
	if err := (*Texts)(p).UnmarshalYAML(n); err != nil {
		return err
	}

	for _, pattern := range *p {
		if _, err := regexp.Compile(pattern); err != nil {
			return err
		}
	}
	return nil
}
