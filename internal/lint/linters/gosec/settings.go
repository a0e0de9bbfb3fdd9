package gosec

import (
	"fmt"
	"go/version"
	"slices"
	"strings"

	"github.com/securego/gosec/v2"
	"github.com/securego/gosec/v2/analyzers"
	"github.com/securego/gosec/v2/issue"
	"github.com/securego/gosec/v2/rules"

	"github.com/qualitygate/qualitygate/internal/rule"
)

type settings struct {
	Includes   []string `yaml:"includes"`
	Excludes   []string `yaml:"excludes"`
	Severity   string   `yaml:"severity"`
	Confidence string   `yaml:"confidence"`
	// Concurrency changes no finding. The driver runs packages in parallel.
	Concurrency int            `yaml:"concurrency"`
	Config      map[string]any `yaml:"config"`
}

func newChecker(s settings, env rule.Env) (*checker, error) {
	severity, err := score("severity", s.Severity)
	if err != nil {
		return nil, err
	}
	confidence, err := score("confidence", s.Confidence)
	if err != nil {
		return nil, err
	}

	// Since Go 1.22, each iteration of a loop has its own variables.
	excludes := s.Excludes
	if version.Compare("go"+env.GoVersion, "go1.22") >= 0 {
		excludes = append(slices.Clip(excludes), "G601")
	}
	isOff := func(id string) bool {
		return slices.Contains(excludes, id) || len(s.Includes) > 0 && !slices.Contains(s.Includes, id)
	}

	c := &checker{
		config: s.config(), rules: rules.Generate(false, isOff), analyzers: analyzers.Generate(false, isOff),
		severity: severity, confidence: confidence,
	}
	for id := range s.Config {
		if err := c.tryConfig(strings.ToUpper(id)); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func score(key, name string) (issue.Score, error) {
	level, ok := map[string]issue.Score{"": issue.Low, "low": issue.Low, "medium": issue.Medium, "high": issue.High}[strings.ToLower(name)]
	if !ok {
		return 0, fmt.Errorf("%s: %q is not low, medium or high", key, name)
	}
	return level, nil
}

func (s settings) config() gosec.Config {
	config := gosec.NewConfig()
	for key, value := range s.Config {
		if !strings.EqualFold(key, gosec.Globals) {
			config.Set(strings.ToUpper(key), value)
			continue
		}

		globals, _ := value.(map[string]any)
		for name, option := range globals {
			// The library would take "nosec: false" to rename its comment to "#false".
			if option != false {
				config.SetGlobal(gosec.GlobalOption(strings.ToLower(name)), fmt.Sprint(option))
			}
		}
	}
	return config
}

// tryConfig builds a rule, since that panics on a bad pattern or a value of the wrong type.
func (c *checker) tryConfig(id string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("config.%s: %v", id, cause)
		}
	}()
	if def, ok := c.rules.Rules[id]; ok {
		def.Create(id, c.config)
	}
	return nil
}
