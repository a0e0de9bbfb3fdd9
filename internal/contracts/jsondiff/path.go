package jsondiff

import (
	"strconv"

	"github.com/qualitygate/qualitygate/internal/sys/jsonpath"
)

// elementPath names an element by its field, if there is one that tells it apart.
func elementPath(parent string, i int, v *Value, field string) string {
	if field == "" {
		return parent + "[" + strconv.Itoa(i) + "]"
	}
	return jsonpath.Element(parent, field, v.members[field].text)
}

const ignored = "<ignored>"

// Ignore drops the members that the path selects, and blanks such elements so
// that the others keep their indexes. It reports whether there were any.
func (v *Value) Ignore(path jsonpath.Path) (found bool) {
	v.digest = nil
	s, rest := path[0], path[1:]
	if s.Deep() && len(rest) > 0 {
		found, rest = v.Ignore(rest), path
	}

	for key, member := range v.members {
		switch {
		case !s.Selects(jsonpath.Child{Name: key, Field: member.scalar}):
		case len(rest) == 0:
			delete(v.members, key)
			found = true
		case member.Ignore(rest):
			found = true
		}
	}

	for i, element := range v.elements {
		switch {
		case !s.Selects(jsonpath.Child{Name: strconv.Itoa(i), Element: true, Field: element.scalar}):
		case len(rest) == 0:
			v.elements[i], found = &Value{kind: isString, text: ignored, at: element.at}, true
		case element.Ignore(rest):
			found = true
		}
	}
	return found
}

// scalar gives the text of a member that is neither an object nor an array.
func (v *Value) scalar(key string) (text string, ok bool) {
	member := v.members[key]
	if member == nil {
		return "", false
	}
	return member.text, member.kind != isObject && member.kind != isArray
}
