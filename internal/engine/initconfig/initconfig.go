// Package initconfig words a project's first config, with the limits and exclusions
// that the project has given golangci-lint.
package initconfig

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/qualitygate/qualitygate/analyzers"
	"github.com/qualitygate/qualitygate/analyzers/complexity"
	"github.com/qualitygate/qualitygate/coverage"
	"github.com/qualitygate/qualitygate/dupdetect"
	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/config/yamlfile"
	_ "github.com/qualitygate/qualitygate/internal/lint"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

const layout = `# Every key is optional. ` + "`qualitygate explain RULE`" + ` lists those of a rule.
version: 1

# Globs for files that no static rule judges. Coverage still counts them.
exclude:%s
# Rules or groups to turn off, such as doccover or ST1005.
skip:%s

complexity: # the highest scores that pass
  cyclomatic: %d
  cognitive: %d
  exclude:%s

dupdetect: # the least size of a copy that is reported
  tokens: %d
  exclude:%s

# The least percentages that pass ` + "`qualitygate coverage`" + `.
coverage: {lines: %v, branches: %v, functions: %v, statements: %v}
`

// Config gives the text of a config for the set's root, and says what it has
// carried over and what not.
func Config(set *source.Set) (text []byte, notes []string, err error) {
	cfg := defaults()
	switch path := golangciPath(set.Root); {
	case path == "":
	case filepath.Ext(path) == ".toml":
		notes = []string{"nothing was carried over from .golangci.toml: only YAML and JSON are read"}
	default:
		var old golangci
		root, err := yamlfile.Read(path)
		if err != nil {
			return nil, nil, err
		}
		if err := root.Decode(&old); err != nil {
			return nil, nil, yamlfile.Placed(path, err)
		}
		left := old.carryInto(&cfg, newTree(set, filepath.Dir(path)))
		notes = account(source.Rel(set.Root, path), &cfg, left)
	}
	c := coverage.DefaultOptions()
	return fmt.Appendf(nil, layout, list("", cfg.Exclude), list("", cfg.Skip),
		cfg.Complexity.Cyclomatic, cfg.Complexity.Cognitive, list("  ", cfg.Complexity.Exclude),
		cfg.Dupdetect.Tokens, list("  ", cfg.Dupdetect.Exclude), c.Lines, c.Branches, c.Functions, c.Statements), notes, nil
}

func defaults() analyzers.Config {
	cfg := config.Default()
	return analyzers.Config{Complexity: config.Get[complexity.Options](cfg, "complexity"), Dupdetect: config.Get[dupdetect.Options](cfg, "dupdetect")}
}

// golangciPath finds golangci-lint's config at or above dir in the repository, or gives "".
func golangciPath(dir string) string {
	for top := source.Top(dir); ; dir = filepath.Dir(dir) {
		for _, ext := range []string{".yml", ".yaml", ".json", ".toml"} {
			if _, err := os.Lstat(filepath.Join(dir, ".golangci"+ext)); err == nil {
				return filepath.Join(dir, ".golangci"+ext)
			}
		}
		if dir == top {
			return ""
		}
	}
}

// account names the keys that are not at their defaults.
func account(from string, cfg *analyzers.Config, left int) []string {
	var keys []string
	stock := defaults()
	for _, key := range []struct {
		name    string
		carried bool
	}{
		{"exclude", cfg.Exclude != nil},
		{"skip", cfg.Skip != nil},
		{"complexity.cyclomatic", cfg.Complexity.Cyclomatic != stock.Complexity.Cyclomatic},
		{"complexity.cognitive", cfg.Complexity.Cognitive != stock.Complexity.Cognitive},
		{"complexity.exclude", cfg.Complexity.Exclude != nil},
		{"dupdetect.tokens", cfg.Dupdetect.Tokens != stock.Dupdetect.Tokens},
		{"dupdetect.exclude", cfg.Dupdetect.Exclude != nil},
	} {
		if key.carried {
			keys = append(keys, key.name)
		}
	}
	notes := []string{fmt.Sprintf("carried over from %s: %s", from, cmp.Or(strings.Join(keys, ", "), "nothing"))}
	if left > 0 {
		notes = append(notes, fmt.Sprintf("not carried over: %s that the config cannot express; the baseline takes what they hid", spelling.Count(left, "exclusion rule")))
	}
	return notes
}

// list spells the value of a key that is indented so.
func list(indent string, values []string) string {
	var text strings.Builder
	for _, value := range values {
		text.WriteString("\n" + indent + "  - " + strconv.Quote(value))
	}
	return cmp.Or(text.String(), " []")
}
