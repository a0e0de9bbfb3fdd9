package lanes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A Number is a number of the config as JSON text, with every digit. A float64
// would round above 2^53.
type Number string

var decimal = regexp.MustCompile(`^(?:\+|(-))?0*(\d*)(?:\.(\d*))?([eE][-+]?\d+)?$`)

// UnmarshalYAML reads any finite number.
func (number *Number) UnmarshalYAML(n *yaml.Node) error {
	if n.ShortTag() == "!!int" { // which may be in another base
		var whole any
		err := n.Decode(&whole)
		*number = Number(fmt.Sprint(whole))
		return err
	}

	m := decimal.FindStringSubmatch(strings.ReplaceAll(n.Value, "_", ""))
	if n.ShortTag() != "!!float" || m == nil {
		return fmt.Errorf("want a number that JSON can hold, not %q", n.Value)
	}
	*number = Number(m[1] + cmp.Or(m[2], "0") + strings.TrimSuffix("."+m[3], ".") + m[4])
	return nil
}

// A Value is any value of the config as JSON text, with every digit of its numbers.
type Value string

// UnmarshalYAML reads any value that JSON can hold.
func (v *Value) UnmarshalYAML(n *yaml.Node) error {
	var into any
	switch n.ShortTag() {
	case "!!int", "!!float":
		return (*Number)(v).UnmarshalYAML(n)
	case "!!map":
		into = new(map[string]*Value)
	case "!!seq":
		into = new([]*Value)
	case "!!bool":
		into = new(bool)
	default: // also a date, which is text in JSON
		into = new(string)
	}
	if err := n.Decode(into); err != nil {
		return err
	}

	text, err := json.Marshal(into)
	*v = Value(text)
	return err
}

// MarshalJSON gives the text.
func (v Value) MarshalJSON() ([]byte, error) { return []byte(v), nil }

// JSON gives the text, and null for nil.
func (v *Value) JSON() string {
	if v == nil {
		return "null"
	}
	return string(*v)
}
