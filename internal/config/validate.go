package config

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/qualitygate/qualitygate/internal/source"

	"go.yaml.in/yaml/v3"

	"github.com/qualitygate/qualitygate/internal/config/yamlfile"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A validator walks YAML beside the type that it will be decoded into. The
// library would name Go types in its messages, and round 16.5 down to 16.
type validator struct {
	origins origins
	// ruleNames are left for checkRules.
	ruleNames []keyedNode
	errs      []error
}

type keyedNode struct {
	key  string
	node *yaml.Node
}

func (v *validator) fail(n *yaml.Node, key, format string, args ...any) {
	if key != "" {
		key += ": "
	}
	v.errs = append(v.errs, v.origins.problem(n, "%s%s", key, fmt.Sprintf(format, args...)))
}

func (v *validator) value(n *yaml.Node, t reflect.Type, key, check string) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if check == "targets" && !yamlfile.IsNull(n) {
		v.targets(n, key)
	}
	if yamlfile.IsNull(n) || t.Kind() == reflect.Interface {
		return
	}
	before := len(v.errs)
	_, custom := reflect.TypeAssert[yaml.Unmarshaler](reflect.New(t))
	switch kind, want := expected(t); {
	case custom && (n.Kind != yaml.MappingNode || t.Kind() != reflect.Struct):
	case n.Kind != kind:
		v.fail(n, key, "want %s, not %s", want, describe(n))
	case kind == yaml.MappingNode:
		v.mapping(n, t, key, check)
	case kind == yaml.SequenceNode:
		for _, item := range n.Content {
			v.value(item, t.Elem(), key, check)
		}
	case n.Decode(reflect.New(t).Interface()) != nil, t.Kind() == reflect.Int && n.ShortTag() != "!!int":
		v.fail(n, key, "want %s, not %s", want, describe(n))
	default:
		v.scalar(n, key, check)
	}
	if len(v.errs) == before {
		v.ask(n, t, key, custom)
	}
}

// ask lets a type that decodes or validates itself check its value.
func (v *validator) ask(n *yaml.Node, t reflect.Type, key string, custom bool) {
	value := reflect.New(t).Interface()
	validates, ok := value.(interface{ Validate() error })
	if !ok && !custom {
		return
	}
	err := n.Decode(value)
	if err == nil && ok {
		err = validates.Validate()
	}
	if err != nil {
		v.fail(n, key, "%s", yamlfile.Cause(err))
	}
}

func (v *validator) mapping(n *yaml.Node, t reflect.Type, key, check string) {
	for _, p := range pairs(n) {
		name, value := p.key, p.value
		// Each fault below a key repeats it, so a huge one is cut.
		sub := strings.TrimPrefix(fmt.Sprintf("%s.%.200s", key, name.Value), ".")
		if t.Kind() == reflect.Map {
			v.scalar(name, key, check)
			v.value(value, t.Elem(), sub, "")
		} else if field, ok := fields(t)[name.Value]; ok {
			v.value(value, field.Type, sub, field.Tag.Get("check"))
		} else {
			v.fail(name, key, "unknown key %q%s", name.Value, spelling.Hint(name.Value, slices.Sorted(maps.Keys(fields(t)))))
		}
	}
}

func (v *validator) scalar(n *yaml.Node, key, check string) {
	var err error
	switch name, arg, _ := strings.Cut(check, "="); name {
	case "glob":
		err = glob.Check(n.Value)
	case "regexp":
		_, err = regexp.Compile(n.Value)
	case "min":
		var number float64
		err = n.Decode(&number)
		if least, _ := strconv.ParseFloat(arg, 64); !(number >= least) {
			err = fmt.Errorf("%s is below the least value, %s", n.Value, arg)
		}
	case "oneof":
		err = oneOf(n.Value, strings.Split(arg, "|"))
	case "tag":
		err = source.CheckTag(n.Value)
	case "rule":
		v.ruleNames = append(v.ruleNames, keyedNode{key, n})
	}
	if err != nil {
		v.fail(n, key, "%v", err)
	}
}

func oneOf(name string, valid []string) error {
	if slices.Contains(valid, name) {
		return nil
	}
	return fmt.Errorf("unknown value %q%s", name, spelling.Hint(name, valid))
}

// fields gives a struct's fields by their keys. Each must have a tag.
func fields(t reflect.Type) map[string]reflect.StructField {
	byKey := map[string]reflect.StructField{}
	for field := range t.Fields() {
		switch key, flags, _ := strings.Cut(field.Tag.Get("yaml"), ","); {
		case flags == "inline":
			for key, inner := range fields(field.Type) {
				inner.Index = slices.Concat(field.Index, inner.Index)
				byKey[key] = inner
			}
		case key != "-":
			byKey[key] = field
		}
	}
	return byKey
}

func expected(t reflect.Type) (yaml.Kind, string) {
	if t == reflect.TypeFor[time.Duration]() {
		return yaml.ScalarNode, "a time such as 90s or 2m"
	}
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return yaml.MappingNode, "keys with values"
	case reflect.Slice:
		return yaml.SequenceNode, "a list such as [a, b]"
	case reflect.Bool:
		return yaml.ScalarNode, "true or false"
	case reflect.Int:
		return yaml.ScalarNode, "a whole number"
	case reflect.Float64:
		return yaml.ScalarNode, "a number"
	}
	return yaml.ScalarNode, "text"
}

func describe(n *yaml.Node) string {
	switch n.Kind {
	case yaml.MappingNode:
		return "keys with values"
	case yaml.SequenceNode:
		return "a list"
	}
	return strconv.Quote(n.Value)
}
