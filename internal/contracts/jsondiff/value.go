// Package jsondiff compares JSON documents as data, and names each difference by
// its path. Key order and white space do not matter, and numbers keep every digit.
package jsondiff

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// These bound the memory that a document takes. Indentation multiplies the two.
const (
	maxDepth  = 100
	maxValues = 500_000
)

// The kinds of value, as messages name them.
const (
	isObject  = "an object"
	isArray   = "an array"
	isString  = "a string"
	isNumber  = "a number"
	isBoolean = "a boolean"
	isNull    = "null"
)

// A Value is a JSON value that knows its line.
type Value struct {
	kind string
	// text is a string's content, or another scalar as it was written.
	text     string
	members  map[string]*Value
	elements []*Value
	at       finding.Place
	digest   *xxh3.Uint128
}

// Parse reads a document that begins at the given place.
func Parse(text string, at finding.Place) (*Value, error) {
	p := &parser{Decoder: json.NewDecoder(strings.NewReader(text)), text: text, at: at}
	p.UseNumber()
	v, err := p.value(0)
	if err == nil && strings.TrimSpace(text[p.InputOffset():]) != "" {
		err = errors.New("text follows the value")
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}

	if err != nil {
		return nil, finding.Problemf(at.File, p.at.Line, "cannot read the JSON: %v", err)
	}
	return v, nil
}

type parser struct {
	*json.Decoder
	text   string
	offset int64
	values int
	at     finding.Place
}

func (p *parser) token() (json.Token, error) {
	token, err := p.Token()
	p.at.Line += strings.Count(p.text[p.offset:p.InputOffset()], "\n")
	p.offset = p.InputOffset()
	return token, err
}

func (p *parser) value(depth int) (*Value, error) {
	token, err := p.token()
	v := &Value{kind: isNull, text: "null", at: p.at}
	switch token := token.(type) {
	case string:
		v.kind, v.text = isString, token
	case json.Number:
		v.kind, v.text = isNumber, token.String()
	case bool:
		v.kind, v.text = isBoolean, fmt.Sprint(token)
	case json.Delim:
		if depth == maxDepth {
			return nil, fmt.Errorf("it is nested deeper than the limit of %d", maxDepth)
		}
		if v.kind = isArray; token == '{' {
			v.kind, v.members = isObject, map[string]*Value{}
		}
		err = p.content(v, depth+1)
	}
	return v, err
}

func (p *parser) content(v *Value, depth int) error {
	for p.More() {
		if p.values++; p.values > maxValues {
			return fmt.Errorf("it has more than the limit of %d values", maxValues)
		}
		first, err := p.value(depth)
		if err != nil {
			return err
		}
		if v.kind == isArray {
			v.elements = append(v.elements, first)
		} else if v.members[first.text], err = p.value(depth); err != nil {
			return err
		}
	}
	_, err := p.token()
	return err
}

func (v *Value) keys() []string { return slices.Sorted(maps.Keys(v.members)) }

// String gives the document indented, with its keys sorted.
func (v *Value) String() string { return encode(v.data(), "  ") + "\n" }

func encode(data any, indent string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(data) // it has been decoded
	return strings.TrimSuffix(out.String(), "\n")
}

func (v *Value) data() any {
	switch v.kind {
	case isObject:
		members := make(map[string]any, len(v.members))
		for key, member := range v.members {
			members[key] = member.data()
		}
		return members
	case isArray:
		elements := make([]any, len(v.elements))
		for i, element := range v.elements {
			elements[i] = element.data()
		}
		return elements
	case isString:
		return v.text
	}
	return json.RawMessage(v.text)
}

// Rewrite applies f to every string and key. Keys that become equal are numbered.
func (v *Value) Rewrite(f func(string) string) {
	v.digest = nil
	switch v.kind {
	case isString:
		v.text = f(v.text)
	case isArray:
		for _, element := range v.elements {
			element.Rewrite(f)
		}
	case isObject:
		members, uses := map[string]*Value{}, map[string]int{}
		for _, key := range v.keys() {
			v.members[key].Rewrite(f)
			base := f(key)
			name := base
			for members[name] != nil {
				uses[base]++
				name = fmt.Sprintf("%s#%d", base, uses[base]+1)
			}
			members[name] = v.members[key]
		}
		v.members = members
	}
}

// sum is equal for values that are equal as data.
func (v *Value) sum() xxh3.Uint128 {
	if v.digest != nil {
		return *v.digest
	}
	content := []byte(v.kind + ":" + v.text)
	if v.kind == isNumber {
		content = []byte(v.kind + ":" + exact(v.text))
	}

	add := func(part xxh3.Uint128) { content = append(content, new(part.Bytes())[:]...) }
	for _, key := range v.keys() {
		add(xxh3.HashString128(key))
		add(v.members[key].sum())
	}

	for _, element := range v.elements {
		add(element.sum())
	}
	v.digest = new(xxh3.Hash128(content))
	return *v.digest
}

// exact spells 100, 100.0 and 1e2 alike, without computing a power of ten.
func exact(number string) string {
	mantissa, power, _ := strings.Cut(strings.ToLower(number), "e")
	unsigned, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	digits := strings.TrimRight(whole+fraction, "0")
	exponent := big.NewInt(int64(len(whole) - len(digits)))
	if written, ok := new(big.Int).SetString(power, 10); ok {
		exponent.Add(exponent, written)
	}

	if digits = strings.TrimLeft(digits, "0"); digits == "" {
		return "0"
	}
	return fmt.Sprint(negative, " ", digits, " ", exponent)
}
