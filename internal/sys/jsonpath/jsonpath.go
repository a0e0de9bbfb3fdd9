// Package jsonpath reads paths into JSON documents, in two notations:
//
//	items[0].id   items[*].id   items[name=add].id       ["x.y"]   **.id
//	items.0.id    items.#.id    items.#(name=="add").id
//
// The second is GJSON's. Parse reads the forms above, and Get also the rest of
// GJSON's syntax, whose lengths and modifiers compute a value and name no place.
package jsonpath

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// A Path selects values.
type Path []Step

// A Step selects some members of an object, or elements of an array.
type Step struct {
	// name is a key or an index or, with a field, the value that the field must have.
	name, field string
	// wild is "*" for any one key or element, and "**" for any number of them.
	wild string
}

const (
	plain  = `[^\s.\[\]"=*]+`
	quoted = `"(?:[^"\\]|\\.)*"`
)

var (
	plainName = regexp.MustCompile(`^` + plain + `$`)
	// plainValue may have dots, since brackets enclose it.
	plainValue = regexp.MustCompile(`^[^\s\[\]"=*]+$`)

	nextStep = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`\.#\(([\w-]+)==?(` + quoted + `|[\w.-]+)\)#?`, // .#(field=="value")
		`\.(\*\*?)`,
		`\.?\[(\*)\]`,
		`\.(` + plain + `)`,
		`\.?\[(?:(` + plain + `)=)?(` + quoted + `|[^\[\]"=*]+)\]`, // [0], ["key"] or [field=value]
	}, "|") + `)`)
)

// Parse reads a path. It may begin with "$.", as in JSONPath.
func Parse(text string) (Path, error) {
	var path Path
	for rest := "." + strings.TrimPrefix(text, "$."); rest != ""; {
		m := nextStep.FindStringSubmatch(rest)
		if m == nil {
			return nil, fmt.Errorf(`%q is not a JSON path such as a.b, a[*].b, a[name=add], a["x.y"] or **.b`, text)
		}

		s := Step{wild: m[3] + m[4], field: m[1] + m[6], name: m[2] + m[5] + m[7]}
		if strings.HasPrefix(s.name, `"`) && json.Unmarshal([]byte(s.name), &s.name) != nil {
			return nil, fmt.Errorf("%q has a bad escape", text)
		}
		path, rest = append(path, s), rest[len(m[0]):]
	}
	return path, nil
}

// A Child is a member of an object, or an element of an array.
type Child struct {
	// Name is its key or its index.
	Name    string
	Element bool
	// Field gives the text of one of its own members, if that is a scalar.
	Field func(key string) (text string, ok bool)
}

// Selects reports whether the step leads to a child.
func (s Step) Selects(c Child) bool {
	if s.field != "" {
		text, ok := c.Field(s.field)
		return ok && text == s.name
	}
	return s.wild != "" || s.name == c.Name || s.name == "#" && c.Element
}

// Deep reports whether the step is **, which stands for any number of steps.
func (s Step) Deep() bool { return s.wild == "**" }

// Member gives the path of an object's member. The parent of the document's own is "".
func Member(parent, key string) string {
	switch {
	case !plainName.MatchString(key) || key == "$":
		return parent + "[" + quote(key) + "]"
	case parent == "":
		return key
	}
	return parent + "." + key
}

// Element gives the path of the element whose field has a value.
func Element(parent, field, value string) string {
	if !plainValue.MatchString(value) {
		value = quote(value)
	}
	return parent + "[" + field + "=" + value + "]"
}

func quote(text string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // any string can be encoded
	return strings.TrimSuffix(out.String(), "\n")
}
