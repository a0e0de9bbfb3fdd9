// Package yamlfile reads a config file within limits, and places its errors.
package yamlfile

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
)

const (
	// maxSize bounds the file, and also what its aliases expand to.
	maxSize = 1 << 20
	// MaxDepth bounds how deep values nest.
	MaxDepth = 100
	// MaxKeys bounds a mapping, in which the library compares each key with every other.
	MaxKeys = 5000
)

// Read gives the file's one document, which is null if there is none. It is
// within the limits and has no aliases.
func Read(path string) (*yaml.Node, error) {
	data, err := Bytes(path)
	if err != nil {
		return nil, err
	}
	root, err := parse(path, data)
	if err != nil {
		return nil, err
	}

	e := expansion{path: path, bangs: bangs(data)}
	return root, e.node(root, 0)
}

// Bytes gives the content of a config file in any format, unless it is too large.
func Bytes(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, finding.Problemf(path, 0, "%v", errors.Unwrap(err))
	}
	defer f.Close()

	data, err := io.ReadAll(io.LimitReader(f, maxSize+1))
	if err != nil {
		return nil, finding.Problemf(path, 0, "%v", errors.Unwrap(err))
	}
	if len(data) > maxSize {
		return nil, finding.Problemf(path, 0, "the config is larger than %d MiB", maxSize>>20)
	}
	return data, nil
}

func parse(path string, data []byte) (*yaml.Node, error) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var doc yaml.Node
		switch err := decoder.Decode(&doc); {
		case errors.Is(err, io.EOF):
			return cmp.Or(root, new(yaml.Node)), nil
		case err != nil:
			return nil, Placed(path, err)
		case IsNull(doc.Content[0]):
		case root != nil:
			return nil, finding.Problemf(path, doc.Line, "a second YAML document begins here: the config is one document")
		default:
			root = doc.Content[0]
		}
	}
}

// IsNull reports whether a node has no value.
func IsNull(n *yaml.Node) bool { return n.ShortTag() == "!!null" && n.Style&yaml.TaggedStyle == 0 }

// An expansion puts in the place of each alias what it stands for. It refuses
// what the library would choke on, or read as something else than was meant.
type expansion struct {
	path  string
	bangs map[mark]bool
	size  int
}

// A mark is a line and a column, as the library counts them.
type mark struct{ line, column int }

// bangs finds each "!" that stands alone. At the start of a value YAML drops it
// without a trace, which would turn the command `! grep x` into its opposite.
func bangs(data []byte) map[mark]bool {
	found := map[mark]bool{}
	for i, line := range strings.Split(bom.Trim(string(data)), "\n") {
		column := 0
		for offset := range line {
			if column++; strings.HasPrefix(line[offset:], "! ") {
				found[mark{i + 1, column}] = true
			}
		}
	}
	return found
}

func (e *expansion) node(n *yaml.Node, depth int) error {
	fail := func(format string, args ...any) error { return finding.Problemf(e.path, n.Line, format, args...) }
	switch e.size += 1 + len(n.Value); {
	case e.size > maxSize:
		return fail("the config is larger than %d MiB with its aliases expanded", maxSize>>20)
	case depth > MaxDepth:
		return fail("the config nests more than %d deep, or an anchor holds its own alias", MaxDepth)
	case n.Style&yaml.TaggedStyle != 0 && n.Tag != "!!str", e.bangs[mark{n.Line, n.Column}]:
		return fail("YAML takes a leading ! for a tag: put the value in quotes")
	case n.Kind == yaml.MappingNode && len(n.Content) > 2*MaxKeys:
		return fail("more than %d keys are in one mapping", MaxKeys)
	}
	for i, child := range n.Content {
		n.Content[i] = cmp.Or(child.Alias, child)
		if err := e.node(n.Content[i], depth+1); err != nil {
			return err
		}
	}
	return e.repeatedKey(n)
}

func (e *expansion) repeatedKey(n *yaml.Node) error {
	if n.Kind != yaml.MappingNode {
		return nil
	}
	lines := map[string]int{}
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		if line, ok := lines[key.Value]; ok {
			return finding.Problemf(e.path, key.Line, "not valid YAML: key %q already defined at line %d", key.Value, line)
		}
		lines[key.Value] = key.Line
	}
	return nil
}

var yamlError = regexp.MustCompile(`(?s)^yaml: (?:unmarshal errors:\s+)?(?:line (\d+): )?(.*)`)

// Placed moves the line number of the YAML library's message into a problem's place.
func Placed(path string, err error) error {
	line, _ := strconv.Atoi(yamlError.ReplaceAllString(err.Error(), "$1")) // 0 if it names none
	cause := Cause(err)
	return finding.Problemf(path, line, "not valid YAML: %s%s", cause, advice(cause))
}

// Cause gives the YAML library's message without its prefix and line number.
func Cause(err error) string { return yamlError.ReplaceAllString(err.Error(), "$2") }

// advice explains the library's words for the commonest slips.
func advice(cause string) string {
	switch {
	case strings.Contains(cause, "alphabetic or numeric"), strings.HasPrefix(cause, "unknown anchor"):
		return "; put a glob that begins with * in quotes"
	case strings.Contains(cause, "cannot start any token"):
		return "; indent with spaces, not tabs, and put a value that begins with @, % or ` in quotes"
	}
	return ""
}
