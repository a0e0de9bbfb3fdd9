package golangci

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/qualitygate/qualitygate/internal/config/yamlfile"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
)

// maxTOMLKeys bounds a TOML file, in which the library compares each key with
// every other.
const maxTOMLKeys = 4 * yamlfile.MaxKeys

// readTree gives the values of a file in any of the three formats.
func readTree(path string) (map[string]any, error) {
	read := readYAML
	switch filepath.Ext(path) {
	case ".toml":
		read = readTOML
	case ".json":
		read = readJSON
	}
	value, err := read(path)
	if err != nil {
		return nil, err
	}

	value, err = normalize(value, 0)
	if err != nil {
		return nil, finding.Problemf(path, 0, "%v", err)
	}
	tree, ok := value.(map[string]any)
	if !ok && value != nil {
		return nil, finding.Problemf(path, 0, "want keys with values, not %s", describe(value))
	}
	return tree, nil
}

func readYAML(path string) (value any, err error) {
	root, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}
	if err := root.Decode(&value); err != nil {
		return nil, yamlfile.Placed(path, err)
	}
	return value, nil
}

func readTOML(path string) (value any, err error) {
	data, err := readText(path)
	if err != nil {
		return nil, err
	}
	if bytes.Count(data, []byte("="))+bytes.Count(data, []byte("[")) > maxTOMLKeys {
		return nil, finding.Problemf(path, 0, "the config has more than %d keys, tables and lists", maxTOMLKeys)
	}

	err = toml.Unmarshal(data, &value)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return nil, finding.Problemf(path, line, "not valid TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
	}
	return value, err
}

func readJSON(path string) (value any, err error) {
	data, err := readText(path)
	if err != nil {
		return nil, err
	}

	if err := json.Unmarshal(data, &value); err != nil {
		line := 0
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line = 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
		}
		return nil, finding.Problemf(path, line, "not valid JSON: %v", err)
	}
	return value, nil
}

func readText(path string) ([]byte, error) {
	data, err := yamlfile.Bytes(path)
	return bom.Trim(data), err
}

// normalize gives a value the same types whatever the format was. It drops each
// key that has no value, so that its default holds.
func normalize(value any, depth int) (any, error) {
	if depth > yamlfile.MaxDepth {
		return nil, fmt.Errorf("the config nests more than %d deep", yamlfile.MaxDepth)
	}

	switch v := value.(type) {
	case int64:
		return int(v), nil
	case map[any]any:
		return normalizeMap(v, depth)
	case map[string]any:
		return normalizeMap(v, depth)
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			var err error
			if list[i], err = normalize(item, depth+1); err != nil {
				return nil, err
			}
		}
		return list, nil
	}
	return value, nil
}

func normalizeMap[K comparable](m map[K]any, depth int) (any, error) {
	normal := map[string]any{}
	for key, value := range m {
		value, err := normalize(value, depth+1)
		if err != nil {
			return nil, err
		}
		if value != nil {
			normal[fmt.Sprint(key)] = value
		}
	}
	return normal, nil
}

// keyLines has the line of each key and list item, by a path such as
// "linters.enable.0" in lower case.
type keyLines map[string]int

// readLines gives no lines for a file that is not YAML. JSON nearly always is.
func readLines(path string) keyLines {
	lines := keyLines{}
	if root, err := yamlfile.Read(path); err == nil {
		lines.add("", root)
	}
	return lines
}

func (lines keyLines) add(prefix string, n *yaml.Node) {
	for i, child := range n.Content {
		name, line := strconv.Itoa(i), child.Line
		if n.Kind == yaml.MappingNode {
			if i%2 == 0 {
				continue
			}
			name, line = strings.ToLower(n.Content[i-1].Value), n.Content[i-1].Line
		}

		// Each path below a key repeats it, so a huge one is cut.
		key := fmt.Sprintf("%.200s", prefix+name)
		lines[key] = line
		lines.add(key+".", child)
	}
}

// of gives the line of a key such as "a.b[0].c", or of the nearest key above it, or 0.
func (lines keyLines) of(key string) int {
	key = strings.NewReplacer("[", ".", "]", "").Replace(strings.ToLower(key))
	for key != "" && lines[key] == 0 {
		key = key[:max(strings.LastIndex(key, "."), 0)]
	}
	return lines[key]
}
