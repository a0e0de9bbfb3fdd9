package dialog

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lanes/capture"
	"github.com/qualitygate/qualitygate/internal/lanes/ranking"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/sys/gotest"
)

// FuzzReaders gives the same bytes to all that lanes parse by hand: as what a
// terminal is sent, as the output of go test, and as a file of queries.
func FuzzReaders(f *testing.F) {
	for _, seed := range []string{
		"\x1b[1mName\x1b[0m: é\b\a\r\n50%\r\x1b[Kdone\t.\n\x1b]0;title\x1b\\\x1b(B\x1b7> ",
		strings.Repeat("long ", 4000),
		"--- SKIP: TestA (0.00s)\ntesting: warning: no tests to run\nok  \tm\t0.1s\n?   \tm/b\t[no test files]\n",
		`{"Action":"output","Package":"m","Output":"ok  \tm\t0.1s [no tests to run]\n"}` + "\n",
		`{"query": "a\u00e9", "mode": "m", "expected_top_ids": ["a", 2], "min_ndcg_at_5": 0.5}` + "\n" + `[{"query": "b", "expected_top_ids": [1]}]`,
		"[\n{\"query\": \"a\",\n",
	} {
		f.Add([]byte(seed), uint8(2))
	}
	path := filepath.Join(f.TempDir(), "queries.json")
	f.Fuzz(func(t *testing.T, data []byte, chunk uint8) {
		whole, pieces := [][]byte{data}, slices.Collect(slices.Chunk(data, int(chunk)+1))
		checkTranscript(t, data, plainForm(t, whole), plainForm(t, pieces))
		if a, b := testsIn(t, whole), testsIn(t, pieces); !reflect.DeepEqual(a, b) || a.Skipped > bytes.Count(data, []byte("\n")) {
			t.Errorf("go test said %+v at once, and %+v in pieces", a, b)
		}
		testenv.Must(t, os.WriteFile(path, data, 0o666))
		checkQueries(t, path)
	})
}

func write(t *testing.T, w io.Writer, pieces [][]byte) {
	for _, piece := range pieces {
		_, err := w.Write(piece)
		testenv.Must(t, err)
	}
}

func plainForm(t *testing.T, pieces [][]byte) string {
	var plain strings.Builder
	s := &screen{out: &plain}
	write(t, s, pieces)
	testenv.Must(t, s.flush())
	if n := len(s.fresh()); n > 2*memory {
		t.Errorf("the screen remembers %d bytes", n)
	}
	return plain.String()
}

func checkTranscript(t *testing.T, raw []byte, plain, pieced string) {
	control := func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }
	switch {
	case plain != pieced:
		t.Errorf("the transcript is %q at once, and %q in pieces", plain, pieced)
	case strings.ContainsFunc(plain, control):
		t.Errorf("the transcript %q is not plain", plain)
	case !bytes.ContainsFunc(raw, control) && plain != string(raw):
		t.Errorf("plain text became %q", plain)
	}
}

func testsIn(t *testing.T, pieces [][]byte) gotest.Parser {
	out := capture.New(record.Discard, 1024)
	write(t, out.Stdout, pieces)
	return out.Tests
}

// checkQueries holds what is loaded to encoding/json, and a refusal to a line of the file.
func checkQueries(t *testing.T, path string) {
	data, _ := capture.ReadFile(path)
	queries, err := ranking.Load(path)
	if err != nil {
		if p, ok := errors.AsType[finding.Problem](err); !ok || p.Line > 1+bytes.Count(data, []byte("\n")) {
			t.Errorf("the refusal has no place in the file: %v", err)
		}
		return
	}
	var objects []any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	for value := any(nil); decoder.Decode(&value) == nil; value = nil {
		if list, ok := value.([]any); ok {
			objects = append(objects, list...)
		} else {
			objects = append(objects, value)
		}
	}
	if len(queries) != len(objects) {
		t.Fatalf("%d queries, want %d", len(queries), len(objects))
	}
	for i, q := range queries {
		object := objects[i].(map[string]any)
		text, ids := object["query"].(string), object["expected_top_ids"].([]any)
		// The two differ on half of a surrogate pair, which stands for no text.
		if q.Text != text && !strings.ContainsRune(text, utf8.RuneError) || len(q.Expected) != len(ids) || q.Score(q.Expected) != 1 {
			t.Errorf("%v is read as %+v", object, q)
		}
	}
}

func TestPlainFormIsWhatTheTerminalShows(t *testing.T) {
	const raw = "\x1b[1;31mName\x1b[0m: é\b\a\r\n50%\r\x1b[Kdone\t.\n\x1b]0;title\x1b\\\x1b(B\x1b7> "
	if got, want := plainForm(t, [][]byte{[]byte(raw)}), "Name: \ndone\t.\n> "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
