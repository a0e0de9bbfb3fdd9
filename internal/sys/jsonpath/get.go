package jsonpath

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Get gives the value at a path, or a list of those that wildcards select. A path
// that finds something in both notations has its meaning in GJSON.
func Get(doc gjson.Result, text string) gjson.Result {
	// GJSON would make an empty list of $.[0], even where there is no key "$".
	rooted := strings.HasPrefix(text, "$.") && !doc.Get("$").Exists()
	if found := doc.Get(text); found.Exists() && !rooted {
		return found
	}

	path, err := Parse(text)
	if err != nil {
		return gjson.Result{}
	}

	found := path.find(doc)
	wild := slices.IndexFunc(path, func(s Step) bool { return s.wild != "" })
	switch {
	case len(found) == 0:
		return emptyList(doc, path, wild)
	case len(found) == 1 && wild < 0:
		return gjson.Parse(found[0])
	}
	return gjson.Parse("[" + strings.Join(found, ",") + "]")
}

// emptyList tells a wildcard over an empty array, which selects a list of
// nothing, from a path that leads nowhere.
func emptyList(doc gjson.Result, path Path, wild int) gjson.Result {
	if wild >= 0 {
		if parents := path[:wild].find(doc); len(parents) == 1 && gjson.Get(parents[0], "@ugly").Raw == "[]" {
			return gjson.Parse("[]")
		}
	}
	return gjson.Result{}
}

// find gives the JSON text of each value that p selects in v.
func (p Path) find(v gjson.Result) (found []string) {
	if len(p) == 0 {
		return []string{v.Raw}
	}
	step, rest := p[0], p[1:]
	if step.Deep() && len(rest) > 0 {
		found, rest = rest.find(v), p
	}
	if v.Type != gjson.JSON {
		return found
	}

	for key, value := range v.ForEach {
		child := Child{Name: key.Str, Element: v.IsArray(), Field: func(name string) (string, bool) {
			field := value.Get(gjson.Escape(name))
			if field.Type == gjson.String {
				return field.Str, true
			}
			return field.Raw, field.Exists() && field.Type != gjson.JSON
		}}
		if child.Element {
			child.Name = strconv.Itoa(int(key.Num))
		}
		if step.Selects(child) {
			found = append(found, rest.find(value)...)
		}
	}
	return found
}

// column matches a path that takes a field from each element of a list.
var column = regexp.MustCompile(`^([^#*]*)(?:#|\[\*\])\.([\w.-]+)$`)

// GetAll is Get, but refuses to leave out the elements of a list that lack the
// field that the path takes from each.
func GetAll(doc gjson.Result, text string) (gjson.Result, error) {
	found := Get(doc, text)
	m := column.FindStringSubmatch(text)
	if m == nil {
		return found, nil
	}

	list := doc
	if parent := strings.TrimSuffix(m[1], "."); parent != "" && parent != "$" {
		list = Get(doc, parent)
	}
	if list.Get("#").Int() != found.Get("#").Int() {
		return found, fmt.Errorf("%s: an element has no %s", text, m[2])
	}
	return found, nil
}
