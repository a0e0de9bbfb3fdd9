package jsondiff_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/qualitygate/qualitygate/internal/contracts/jsondiff"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/sys/jsonpath"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

func parse(t rapid.TB, text string) *jsondiff.Value {
	t.Helper()
	v, err := jsondiff.Parse(text, finding.Place{Line: 1})
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestDifferences(t *testing.T) {
	for _, c := range [][3]string{
		{`{"a":1,"b":[100,0,-0.5,"é"]}`, `{ "b":[1e2,-0.0,-5E-1,"\u00e9"], "a":1.0 }`, ``},
		{`[9007199254740993]`, `[9007199254740992]`, `unclassified [0]: value changed from 9007199254740993 to 9007199254740992`},
		{`[1e999999999999]`, `[-1e999999999999]`, `unclassified [0]: value changed from 1e999999999999 to -1e999999999999`},
		{`{"a":{"b.c":1}}`, `{"a":{"d":1}}`, `breaking a["b.c"]: removed; compatible a.d: added`},
		{`{"a":"1","b":null}`, `{"a":1,"b":true}`, `breaking a: type changed from a string to a number; breaking b: type changed from null to a boolean`},
		{`{}`, `[]`, `breaking $: type changed from an object to an array`},
		{`{"c":[{"name":"add","f":[{"name":"all"},{"name":"force"}]}]}`, `{"c":[{"name":"a b"},{"name":"add","f":[{"name":"all"}]}]}`,
			`breaking c[name=add].f[name=force]: removed; compatible c[name="a b"]: added`},
		{`[{"id":1},{"id":2}]`, `[{"id":2},{"id":1}]`, `unclassified $: order changed`},
		{`["a","b","c"]`, `["a","x","c"]`, `breaking [1]: removed "b"; compatible [1]: added "x"`},
		{`[1,2,3]`, `[2,1,3,4]`, `compatible [3]: added 4; unclassified $: order changed`},
		{`["a",1]`, `[2,1,"` + strings.Repeat("x", 81) + `"]`, `breaking [0]: type changed from a string to a number; compatible [2]: added`},
		{`{"a":"` + strings.Repeat("x", 240) + `"}`, `{"a":"y"}`, `unclassified a: value changed`},
		{`[{"id":1,"v":1},{"id":1,"v":2}]`, `[{"id":1,"v":1},{"id":1,"v":3}]`, `unclassified [1].v: value changed from 2 to 3`},
		{`[{"id":[1]}]`, `[{"id":[2]}]`, `unclassified [0].id[0]: value changed from 1 to 2`},
		{`{"$":1}`, `{}`, `breaking ["$"]: removed`},
		{`[0,0,1,0]`, `[0,1,0]`, `breaking [1]: removed 0`},
		{`[{"m":"GET","u":"/a"},{"m":"PUT","u":"/b"}]`, `[{"m":"PUT","u":"/b","x":1}]`, `breaking [0]: removed; compatible [1].x: added`},
		{`[{"m":"PUT","u":"/b"}]`, `[{"m":"GET","u":"/a"},{"m":"PUT","u":"/b","x":1}]`, `compatible [0].x: added; compatible [0]: added`},
		{`[{"a":1},{"b":1}]`, `[{"b":1,"c":1}]`, `breaking [0]: removed; compatible [1].c: added`},
		{`[{"u":"/a"},{"u":"/b"}]`, `[{"u":"/b"},{"u":"/c"}]`, `breaking [0]: removed; compatible [1]: added`},
	} {
		var got []string
		for _, d := range jsondiff.Compare(parse(t, c[0]), parse(t, c[1])) {
			got = append(got, fmt.Sprintf("%s %s: %s", d.Class, d.Path, d.Reason))
		}
		if strings.Join(got, "; ") != c[2] {
			t.Errorf("%s to %s:\ngot  %s\nwant %s", c[0], c[1], strings.Join(got, "; "), c[2])
		}
	}
}

func TestIgnore(t *testing.T) {
	const document = `{"a":[{"name":"x","t":1},{"name":"y.z","t":2}],"b.c":3,"t":4}`
	for text, want := range map[string]string{
		`t`:             `{"a":[{"name":"x","t":1},{"name":"y.z","t":2}],"b.c":3}`,
		`$.a[*].t`:      `{"a":[{"name":"x"},{"name":"y.z"}],"b.c":3,"t":4}`,
		`a[name=y.z].t`: `{"a":[{"name":"x","t":1},{"name":"y.z"}],"b.c":3,"t":4}`,
		`a.#.t`:         `{"a":[{"name":"x"},{"name":"y.z"}],"b.c":3,"t":4}`,
		`a[0]`:          `{"a":["<ignored>",{"name":"y.z","t":2}],"b.c":3,"t":4}`,
		`["b.c"]`:       `{"a":[{"name":"x","t":1},{"name":"y.z","t":2}],"t":4}`,
		`**.t`:          `{"a":[{"name":"x"},{"name":"y.z"}],"b.c":3}`,
		`a.**`:          `{"a":["<ignored>","<ignored>"],"b.c":3,"t":4}`,
		`a.t`:           document,
		`a[id=1]`:       document,
	} {
		path, err := jsonpath.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		v := parse(t, document)
		if found := v.Ignore(path); found != (want != document) || v.String() != parse(t, want).String() {
			t.Errorf("%s: found %v, and left %s", text, found, v)
		}
	}
	nested, _ := jsonpath.Parse("[id=null]")
	if parse(t, `[{"id":[]},{"id":{}}]`).Ignore(nested) {
		t.Error("an array or object passes for null")
	}
	for _, text := range []string{"", "a..b", "a[", `a["\x"]`, "a b"} {
		if _, err := jsonpath.Parse(text); err == nil {
			t.Errorf("%q passes for a path", text)
		}
	}
}

// Any text is refused as a path or can be used as one, and the path that names a
// difference ignores it.
func FuzzPaths(f *testing.F) {
	for _, text := range []string{`$.a[*].t`, `**.t`, `a[name="y\u002ez"]["b.c"]`, `$`, `*`, `0`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		name, _ := json.Marshal(text)
		document := func(n int) *jsondiff.Value {
			return parse(t, fmt.Sprintf(`{%s:{"list":[{"name":%[1]s,"n":%d,"m":0}]}}`, name, n))
		}
		if path, err := jsonpath.Parse(text); err == nil {
			if v := document(0); v.Ignore(path) == (v.String() == document(0).String()) {
				t.Errorf("%s misreports whether it ignored something, and leaves %s", text, v)
			}
		}
		old, now := document(0), document(1)
		named := jsondiff.Compare(old, now)[0].Path
		path, err := jsonpath.Parse(named)
		if err != nil || !old.Ignore(path) || !now.Ignore(path) || jsondiff.Compare(old, now) != nil || !strings.Contains(now.String(), `"m": 0`) {
			t.Errorf("%s leaves %s (%v)", named, now, err)
		}
	})
}

func TestRewriteLosesNoKey(t *testing.T) {
	v := parse(t, `{"ab":["c"],"aB":2}`)
	if v.Rewrite(strings.ToUpper); v.String() != parse(t, `{"AB":2,"AB#2":["C"]}`).String() {
		t.Errorf("got %s", v)
	}
}

func TestMalformedDocuments(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\":":               "f:2: cannot read the JSON: unexpected EOF",
		"[1] 2":                   "text follows",
		strings.Repeat("[", 9999): "nested deeper than the limit of 100",
		"[" + strings.Repeat("0,", 500_000) + "0]": "more than the limit of 500000 values",
	} {
		if _, err := jsondiff.Parse(text, finding.Place{File: "f", Line: 1}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// data draws from few values, so that documents are often alike.
func data(depth int) *rapid.Generator[any] {
	scalar := rapid.SampledFrom([]any{nil, true, 1, 2, "a", "b"})
	if depth == 0 {
		return scalar
	}
	return rapid.OneOf(scalar, rapid.SliceOfN(data(depth-1), 0, 4).AsAny(),
		rapid.MapOfN(rapid.SampledFrom([]string{"name", "a.b", "$", ""}), data(depth-1), 0, 3).AsAny())
}

func document(t *rapid.T, v any) *jsondiff.Value {
	text, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, parse(t, string(text)).String())
}

func TestDocumentsDifferExactlyIfTheirDataDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := data(3).Draw(t, "a"), data(3).Draw(t, "b")
		differences := jsondiff.Compare(document(t, a), document(t, b))
		if (differences == nil) != reflect.DeepEqual(a, b) {
			t.Fatalf("differences: %v", differences)
		}
		for _, d := range differences {
			if path, err := jsonpath.Parse(d.Path); d.Path != "$" && (err != nil || !document(t, a).Ignore(path) && !document(t, b).Ignore(path)) {
				t.Fatalf("%s cannot be ignored: %v", d.Path, err)
			}
		}
	})
}

func TestOneInsertionIsOneDifference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		old := rapid.SliceOfN(data(1), 0, 8).Draw(t, "old")
		now := slices.Insert(slices.Clone(old), rapid.IntRange(0, len(old)).Draw(t, "at"), data(1).Draw(t, "element"))
		if d := jsondiff.Compare(document(t, old), document(t, now)); len(d) != 1 || d[0].Class != "compatible" {
			t.Fatalf("differences: %v", d)
		}
	})
}
