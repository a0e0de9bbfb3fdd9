package jsondiff

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Path selects values, in the notation that differences are named in:
// a.b, a["x.y"], a[0] and a[name=add]. A * is any one key or element, and ** is
// any number of them.
type Path []step

// A step selects the key or index name or, with a field, the elements whose
// field has that value.
type step struct {
	name, field string
	// wild is "*" or "**".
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
	nextStep   = regexp.MustCompile(`^(?:\.(\*\*?)|\[(\*)\]|\.(` + plain + `)|\.?\[(?:(` + plain + `)=)?(` + quoted + `|[^\[\]"=*]+)\])`)
)

// ParsePath reads a path. It may begin with "$.", as in JSONPath.
func ParsePath(text string) (Path, error) {
	var path Path
	for rest := "." + strings.TrimPrefix(text, "$."); rest != ""; {
		match := nextStep.FindStringSubmatch(rest)
		if match == nil {
			return nil, fmt.Errorf(`%q is not a JSON path such as a.b, a[*].b, a[name=add], a["x.y"] or **.b`, text)
		}
		s := step{wild: match[1] + match[2], field: match[4], name: match[3] + match[5]}
		if strings.HasPrefix(s.name, `"`) && json.Unmarshal([]byte(s.name), &s.name) != nil {
			return nil, fmt.Errorf("%q has a bad escape", text)
		}
		path, rest = append(path, s), rest[len(match[0]):]
	}
	return path, nil
}

func memberPath(parent, key string) string {
	if !plainName.MatchString(key) || key == "$" {
		return parent + "[" + encode(key, "") + "]"
	}
	if parent == "" {
		return key
	}
	return parent + "." + key
}

// elementPath names an element by its field, if there is one that tells it apart.
func elementPath(parent string, i int, v *Value, field string) string {
	if field == "" {
		return parent + "[" + strconv.Itoa(i) + "]"
	}
	name := v.members[field].text
	if !plainValue.MatchString(name) {
		name = encode(name, "")
	}
	return parent + "[" + field + "=" + name + "]"
}

// Ignore drops the members that the path selects, and blanks such elements so
// that the others keep their indexes. It reports whether there were any.
func (v *Value) Ignore(path Path) (found bool) {
	v.digest = nil
	s, rest := path[0], path[1:]
	if s.wild == "**" && len(rest) > 0 {
		found, rest = v.Ignore(rest), path
	}
	for key, member := range v.members {
		switch {
		case !s.selects(key, member):
		case len(rest) == 0:
			delete(v.members, key)
			found = true
		case member.Ignore(rest):
			found = true
		}
	}
	for i, element := range v.elements {
		switch {
		case !s.selects(strconv.Itoa(i), element):
		case len(rest) == 0:
			v.elements[i], found = &Value{kind: isString, text: ignored, at: element.at}, true
		case element.Ignore(rest):
			found = true
		}
	}
	return found
}

const ignored = "<ignored>"

func (s step) selects(name string, v *Value) bool {
	if s.field != "" {
		field := cmp.Or(v.members[s.field], &Value{kind: isObject})
		return field.kind != isObject && field.kind != isArray && field.text == s.name
	}
	return s.wild != "" || s.name == name
}
