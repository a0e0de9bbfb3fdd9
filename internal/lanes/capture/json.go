package capture

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/sys/jsonpath"
)

// ParseJSON reads one JSON value. encoding/json checks it, because that says what
// is wrong and has a limit to nesting.
func ParseJSON(data []byte) (gjson.Result, error) {
	if !json.Valid(data) {
		offset, err := JSONFault(data)
		return gjson.Result{}, fmt.Errorf("not JSON: %w, on line %d", err, 1+bytes.Count(data[:offset], []byte("\n")))
	}
	return gjson.ParseBytes(data), nil
}

// JSONFault says where data, which is not JSON, goes wrong.
func JSONFault(data []byte) (offset int, err error) {
	syntax, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(any)))
	return max(0, int(syntax.Offset)-1), syntax
}

// JSON gives stdout as one JSON value.
func (o *Output) JSON() (gjson.Result, error) {
	data, err := o.Data()
	if err != nil {
		return gjson.Result{}, err
	}
	doc, err := ParseJSON(data)
	if err != nil {
		return doc, fmt.Errorf("stdout is %w", err)
	}
	return doc, nil
}

func (o *Output) checkJSON(a *lanes.Assert) (reasons []string) {
	if len(a.JSONEquals)+len(a.JSONGte) == 0 {
		return nil
	}
	doc, err := o.JSON()
	if err != nil {
		return []string{err.Error()}
	}

	for _, path := range slices.Sorted(maps.Keys(a.JSONEquals)) {
		want := a.JSONEquals[path].JSON()
		if got := jsonpath.Get(doc, path); !got.Exists() || !equal(got, gjson.Parse(want)) {
			reasons = append(reasons, fmt.Sprintf("%s is %s, want %s", path, shown(got), want))
		}
	}

	for _, path := range slices.Sorted(maps.Keys(a.JSONGte)) {
		least := string(*a.JSONGte[path])
		if got := jsonpath.Get(doc, path); got.Type != gjson.Number || compareNumbers(got.Raw, least) < 0 {
			reasons = append(reasons, fmt.Sprintf("%s is %s, want a number of at least %s", path, shown(got), least))
		}
	}
	return reasons
}

func shown(value gjson.Result) string {
	const most = 200
	switch text := value.Get("@ugly").Raw; {
	case !value.Exists():
		return "missing"
	case len(text) > most:
		return fmt.Sprintf("%.*s... (%d bytes)", most, text, len(text))
	default:
		return text
	}
}

func equal(got, want gjson.Result) bool {
	switch {
	case want.IsArray():
		// Counting first spares the memory for a long list.
		return got.IsArray() && got.Get("#").Int() == want.Get("#").Int() && slices.EqualFunc(got.Array(), want.Array(), equal)
	case want.IsObject():
		return got.IsObject() && maps.EqualFunc(got.Map(), want.Map(), equal)
	case want.Type == gjson.Number:
		return got.Type == gjson.Number && compareNumbers(got.Raw, want.Raw) == 0
	}
	return got.Type == want.Type && got.Str == want.Str
}
