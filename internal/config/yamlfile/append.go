package yamlfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Append adds an item to the list under some keys, and makes those that are missing. All
// other text stays as it is.
//
// The library does not say where a value ends. So each place that could be the end is tried,
// until the text reads as the document with the item added.
func Append(text []byte, keys []string, item any) ([]byte, error) {
	var doc yaml.Node
	var old any
	if err := errors.Join(yaml.Unmarshal(text, &doc), yaml.Unmarshal(text, &old)); err != nil {
		return nil, err
	}
	want, _ := yaml.Marshal(with(old, keys, item)) // of what was decoded

	for candidate := range placeOf(&doc, keys).candidates(string(text), item) {
		var got any
		if yaml.Unmarshal([]byte(candidate), &got) != nil {
			continue
		}
		if again, _ := yaml.Marshal(got); bytes.Equal(again, want) {
			return []byte(candidate), nil
		}
	}
	return nil, errors.New("the list cannot be changed by itself, as with an anchor or an alias")
}

// with adds the item to a decoded value.
func with(value any, keys []string, item any) any {
	if len(keys) == 0 {
		list, _ := value.([]any)
		return append(list, item)
	}

	mapping, ok := value.(map[string]any)
	if !ok {
		mapping = map[string]any{}
	}
	mapping[keys[0]] = with(mapping[keys[0]], keys[1:], item)
	return mapping
}

// A place is the deepest node on the way to a list.
type place struct {
	// key is the one that node stands under. missing are those below it.
	key, node *yaml.Node
	missing   []string
}

func placeOf(doc *yaml.Node, keys []string) place {
	p := place{key: &yaml.Node{Column: -1}, node: doc, missing: keys}
	if doc.Content != nil {
		p.node = doc.Content[0]
	}

	for len(p.missing) > 0 {
		pairs := slices.Collect(slices.Chunk(p.node.Content, 2))
		i := slices.IndexFunc(pairs, func(pair []*yaml.Node) bool { return pair[0].Value == p.missing[0] })
		if i < 0 {
			break
		}
		p = place{pairs[i][0], pairs[i][1], p.missing[1:]}
	}
	return p
}

func (p place) candidates(text string, item any) iter.Seq[string] {
	value := with(nil, p.missing, item)
	if p.node.Style&yaml.FlowStyle != 0 {
		return p.inBrackets(text, value)
	}
	return p.onLines(text, value)
}

// inBrackets puts the value before each closing bracket from the node's line on.
func (p place) inBrackets(text string, value any) iter.Seq[string] {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // JSON is YAML on one line
	addition := encoded.String()[1 : encoded.Len()-2]
	if len(p.node.Content) > 0 {
		addition = ", " + addition
	}

	return func(yield func(string) bool) {
		lines := strings.SplitAfter(text, "\n")
		for at := len(strings.Join(lines[:p.node.Line-1], "")); at < len(text); at++ {
			if text[at] != ']' && text[at] != '}' {
				continue
			}
			end := len(strings.TrimRight(text[:at], ", \t\r\n"))
			if !yield(text[:end] + addition + text[end:]) {
				return
			}
		}
	}
}

// onLines puts the value before each line that is no part of the node's last entry.
func (p place) onLines(text string, value any) iter.Seq[string] {
	indent, last := p.node.Column-1, p.node
	if p.node.Content == nil {
		indent, last = p.key.Column+1, p.key
	}
	for last.Content != nil {
		last = last.Content[len(last.Content)-1]
	}

	lineEnd := "\n"
	if strings.Contains(text, "\r\n") {
		lineEnd = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += lineEnd
	}
	addition := block(value, strings.Repeat(" ", indent), lineEnd)

	return func(yield func(string) bool) {
		lines := strings.SplitAfter(text, "\n")
		// A file of comments keeps them at its top.
		for i := cmp.Or(last.Line, len(lines)-1); i < len(lines); i++ {
			inside := strings.HasPrefix(lines[i], strings.Repeat(" ", indent+1))
			if !inside && !yield(strings.Join(slices.Concat(lines[:i], []string{addition}, lines[i:]), "")) {
				return
			}
		}
	}
}

func block(value any, margin, lineEnd string) string {
	var encoded, indented strings.Builder
	encoder := yaml.NewEncoder(&encoded)
	encoder.SetIndent(2)
	_ = encoder.Encode(value) // what it cannot write is not found in the result
	for line := range strings.Lines(encoded.String()) {
		indented.WriteString(margin + strings.TrimSuffix(line, "\n") + lineEnd)
	}
	return indented.String()
}
