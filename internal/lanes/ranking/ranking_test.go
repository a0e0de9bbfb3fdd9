package ranking_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/lanes/ranking"
)

func load(t *testing.T, text string) ([]ranking.Query, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "queries.json")
	testenv.Must(t, os.WriteFile(path, []byte(text), 0o666))
	return ranking.Load(path)
}

func TestQueriesAreTheSameHoweverTheyWereSaved(t *testing.T) {
	const first, second = `{"query": "café", "expected_top_ids": ["a", 7]}`, `{"query": "b", "mode": "fuzzy", "expected_top_ids": ["b"], "min_ndcg_at_5": 0}`
	want := []ranking.Query{{Text: "café", Expected: []string{"a", "7"}}, {Text: "b", Mode: "fuzzy", Expected: []string{"b"}, Min: new(0.0)}}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(first + "\r\n" + second)
	testenv.Must(t, err)
	for _, text := range []string{
		first + "\n" + second + "\n",
		"\uFEFF" + first + "\r\n\r\n" + second,
		"\n[\n\t" + first + ",\n\t" + second + "\n]\n\n",
		strings.Replace(first, "é", `\u00e9`, 1) + second,
		utf16,
	} {
		got, err := load(t, text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", text, err, diff)
		}
	}
}

func TestEachFaultOfAQueryIsNamedWithItsLine(t *testing.T) {
	const good = `{"query": "a", "expected_top_ids": ["a"]}`
	with := func(more string) string { return strings.Replace(good, "}", ", "+more+"}", 1) }
	for _, c := range [][2]string{
		{good + "\n\n" + `{"query": "b" "expected_top_ids": ["a"]}`, ":3: not JSON"},
		{"[\n" + good + ",\n" + `{"query": `, ":3: not JSON"},
		{"[\n" + good + ",\n" + `{"query": "b", "expected_top_ids": []}` + "\n]", ":3: expected_top_ids must list at least one id"},
		{`{"query": "a", "expected_top_ids": "a"}`, ":1: expected_top_ids must list"},
		{`{"query": "a", "expected_top_ids": ["a", null]}`, ":1: expected_top_ids must list"},
		{`{"query": "a", "expected_top_ids": ["a", "a"]}`, ":1: expected_top_ids has an id twice"},
		{good + "\n" + `{"query": "caf` + "\xe9" + `", "expected_top_ids": ["a"]}`, ":2: the query is not UTF-8"},
		{with(`"min_ndcg_at5": 1`), `:1: unknown key "min_ndcg_at5"; did you mean "min_ndcg_at_5"`},
		{with(`"min_ndcg_at_5": 0, "min_ndcg_at_5": 1`), `:1: the key "min_ndcg_at_5" comes twice`},
		{with(`"min_ndcg_at_5": 80`), "must be a number from 0 to 1"},
		{with(`"min_ndcg_at_5": -1`), "must be a number from 0 to 1"},
		{with(`"min_ndcg_at_5": "0.5"`), "must be a number from 0 to 1"},
		{with(`"mode": 1`), "mode must be a text"},
		{`["a"]`, "want an object whose query is a text"},
		{"", "there are no queries"},
		{"[]", "there are no queries"},
		{strings.Repeat(good+"\n", 10001), ":10001: there are more than 10000 queries"},
		{strings.Repeat("[", 20000), "not JSON"},
		{strings.Repeat(" ", 16<<20) + good, "more than 16 MiB"},
	} {
		if _, err := load(t, c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.100q: got %v, want %s", c[0], err, c[1])
		}
	}
}
