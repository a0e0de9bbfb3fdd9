// Package ranking reads golden queries, and scores a search's results by nDCG@5.
package ranking

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/lanes/capture"
	"github.com/qualitygate/qualitygate/internal/sys/jsonpath"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

const (
	// depth is the number of results that count.
	depth  = 5
	minKey = "min_ndcg_at_5"
)

// A Query is a search, and what it should find.
type Query struct {
	Text     string
	Mode     string
	Expected []string
	// Min is the least score that passes, or nil for that of the step.
	Min *float64
}

// Score gives the nDCG@5 of results, from 0 to 1. Each expected id has a gain
// of 1, the first time that it comes.
func (q Query) Score(results []string) float64 {
	var gain, ideal float64
	for i := range depth {
		worth := 1 / math.Log2(float64(i+2))
		if i < len(q.Expected) {
			ideal += worth
		}
		if i < len(results) && slices.Contains(q.Expected, results[i]) && !slices.Contains(results[:i], results[i]) {
			gain += worth
		}
	}
	return gain / ideal
}

// Results gives the first ids that a search printed: those at a JSON path, or
// without one its lines.
func Results(out *capture.Output, path string) (ids []string, err error) {
	if path == "" {
		data, err := out.Data()
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(data) {
			if id := bytes.TrimSpace(line); len(id) > 0 && len(ids) < depth {
				ids = append(ids, string(id))
			}
		}
		return ids, nil
	}

	doc, err := out.JSON()
	if err != nil {
		return nil, err
	}
	list, err := jsonpath.GetAll(doc, path)
	if err != nil {
		return nil, err
	}

	ids, ok := idList(list)
	if !ok {
		return nil, fmt.Errorf("stdout has no list of ids at %s", path)
	}
	return ids[:min(depth, len(ids))], nil
}

func idList(list gjson.Result) (ids []string, ok bool) {
	for _, id := range list.ForEach {
		if id.Type != gjson.String && id.Type != gjson.Number {
			return nil, false
		}
		ids = append(ids, id.String())
	}
	return ids, list.IsArray()
}

// Load reads a file of queries: a JSON array of objects, or one object after another.
func Load(path string) ([]Query, error) {
	data, err := capture.ReadFile(path)
	if err != nil {
		return nil, finding.Problemf(path, 0, "%v", err)
	}
	fault := func(offset int, err error) error {
		return finding.Problemf(path, 1+bytes.Count(data[:offset], []byte("\n")), "%v", err)
	}

	var queries []Query
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var raw json.RawMessage
		err := decoder.Decode(&raw)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			start := int(decoder.InputOffset())
			offset, err := capture.JSONFault(data[start:])
			return nil, fault(start+offset, fmt.Errorf("not JSON: %w", err))
		}

		for offset, object := range objects(gjson.ParseBytes(raw)) {
			q, err := parse(object)
			if len(queries) == lanes.MaxCases {
				err = fmt.Errorf("there are more than %d queries", lanes.MaxCases)
			}
			if err != nil {
				return nil, fault(int(decoder.InputOffset())-len(raw)+offset, err)
			}
			queries = append(queries, q)
		}
	}

	if len(queries) == 0 {
		return nil, finding.Problemf(path, 0, "there are no queries")
	}
	return queries, nil
}

// objects yields the elements of an array with their offsets, or any other value itself.
func objects(value gjson.Result) func(func(int, gjson.Result) bool) {
	return func(yield func(int, gjson.Result) bool) {
		if !value.IsArray() {
			yield(0, value)
			return
		}
		value.ForEach(func(_, element gjson.Result) bool { return yield(element.Index, element) })
	}
}

func parse(object gjson.Result) (Query, error) {
	mode, least := object.Get("mode"), object.Get(minKey)
	ids, listed := idList(object.Get("expected_top_ids"))
	q := Query{Text: object.Get("query").Str, Mode: mode.Str, Expected: ids}

	switch {
	case !utf8.ValidString(object.Raw):
		return q, errors.New("the query is not UTF-8: save the file in that encoding")
	case q.Text == "":
		return q, errors.New("want an object whose query is a text")
	case !listed || len(ids) == 0:
		return q, errors.New("expected_top_ids must list at least one id")
	case len(slices.Compact(slices.Sorted(slices.Values(ids)))) < len(ids):
		return q, errors.New("expected_top_ids has an id twice")
	case mode.Type != gjson.Null && mode.Type != gjson.String:
		return q, errors.New("mode must be a text")
	case least.Type == gjson.Number && least.Num >= 0 && least.Num <= 1:
		q.Min = &least.Num
	case least.Type != gjson.Null:
		return q, errors.New(minKey + " must be a number from 0 to 1")
	}
	return q, checkKeys(object)
}

// checkKeys takes unknown keys for the author's notes, but not a mistyped minimum,
// which would go unseen.
func checkKeys(object gjson.Result) error {
	seen := map[string]bool{}
	for key := range object.ForEach {
		switch {
		case seen[key.Str]:
			return fmt.Errorf("the key %q comes twice", key.Str)
		case key.Str != minKey && strings.Contains(strings.ToLower(key.Str), "dcg"):
			return fmt.Errorf("unknown key %q%s", key.Str, spelling.Hint(key.Str, []string{minKey}))
		}
		seen[key.Str] = true
	}
	return nil
}
