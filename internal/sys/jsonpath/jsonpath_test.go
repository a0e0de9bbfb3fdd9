package jsonpath_test

import (
	"testing"

	"github.com/tidwall/gjson"

	"github.com/qualitygate/qualitygate/internal/sys/jsonpath"
)

var shop = gjson.Parse(`{"x.y": 1, "none": [ ], "items": [{"name": "a", "id": 7, "tags": []}, {"name": "b.c", "id": 8}, {"id": 9}]}`)

// GJSON itself says what the first path of each pair selects.
func TestBothNotationsSelectTheSame(t *testing.T) {
	for dots, brackets := range map[string]string{
		`items.1.id`:              `items[1].id`,
		`items.0`:                 `$.items.0`,
		`items.#.id`:              `items[*].id`,
		`items.#.name`:            `$.items.#.name`,
		`items.#.tags`:            `items[*].tags`,
		`none.#.id`:               `none[*].id`,
		`items.#(name=="b.c").id`: `items[name=b.c].id`,
		`items.#(name=="a").id`:   `$.items.#(name=="a").id`,
		`items.#(id==9)`:          `items[id=9]`,
		`x\.y`:                    `$.["x.y"]`,
		`items.#.id|@this`:        `$.**.id`,
		`items.2.@values`:         `items[2].**`,
	} {
		want := shop.Get(dots)
		for _, path := range []string{dots, brackets} {
			if got := jsonpath.Get(shop, path); !want.Exists() || got.Raw != want.Raw {
				t.Errorf("%s selects %s, want %s", path, got.Raw, want.Raw)
			}
		}
	}
}

func TestPathsThatLeadNowhere(t *testing.T) {
	for _, path := range []string{"absent", "absent[*].id", "items[*].absent", "items[3]", "items[tags=[]]", "items[tags=x]", "$.#", "a b", `a["\x"]`} {
		if got := jsonpath.Get(shop, path); got.Exists() {
			t.Errorf("%s selects %s", path, got.Raw)
		}
	}
}

func TestGetAllRefusesAnElementWithoutTheField(t *testing.T) {
	items := shop.Get("items")
	for _, c := range []struct {
		doc  gjson.Result
		path string
		ok   bool
	}{
		{shop, "items.#.id", true}, {shop, "items[*].id", true}, {shop, "none", true}, {items, "$.[*].id", true},
		{shop, "items.#.name", false}, {shop, "items[*].name", false}, {items, "#.name", false},
	} {
		if _, err := jsonpath.GetAll(c.doc, c.path); (err == nil) != c.ok {
			t.Errorf("%s: got %v", c.path, err)
		}
	}
}

func TestANamedPathSelectsItsValue(t *testing.T) {
	doc := gjson.Parse(`{"$": {"a <b>": [{"name": "x y", "n": 1}, {"name": "z", "n": 2}]}}`)
	list := "$." + jsonpath.Member(jsonpath.Member("", "$"), "a <b>")
	for name, want := range map[string]string{"x y": "1", "z": "2"} {
		if path := jsonpath.Member(jsonpath.Element(list, "name", name), "n"); jsonpath.Get(doc, path).Raw != want {
			t.Errorf("%s does not select %s", path, want)
		}
	}
}
