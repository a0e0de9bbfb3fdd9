package contracts

import (
	"encoding/json"
	"math/big"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/qualitygate/qualitygate/internal/contracts/goapi"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/jsonpath"
)

// FuzzSnapshots reads any two files as snapshots. Each is refused at one of its
// lines or survives being written again, and two differ exactly if their content does.
func FuzzSnapshots(f *testing.F) {
	api := sampleAPI(f)
	file := func(kind, body string) []byte { return []byte((&snapshot{kind: kind, body: body}).render()) }
	f.Add(file(goAPI, api.String()), file(goAPI, strings.ReplaceAll(api.String(), "hidden", "other")))
	f.Add(file(jsonOutput, `{"a":[{"name":"x","n":1e2},{"name":"y"}],"b.c":[1,"s",null]}`), file(jsonOutput, `{"a":[{"name":"x","n":100}],"b.c":["s",[]]}`))
	f.Add(file(textOutput, "<<<<<<< a\n\\>>>>>>> b\n"), append([]byte("\uFEFF"), file(textOutput, "a\r\nb")...))
	f.Add([]byte("<<<<<<< ours\n# qualitygate snapshot 1: text\n"), []byte("# qualitygate snapshot 3: api\n"))
	f.Fuzz(func(t *testing.T, a, b []byte) {
		t.Setenv("PATH", "") // a made-up import path is not to reach the go command
		old, now := reread(t, a), reread(t, b)
		if old != nil && old.kind == goAPI {
			now = &snapshot{kind: goAPI, api: api, body: api.String()}
		}
		if old == nil || now == nil || old.kind != now.kind {
			return
		}
		same := old.body == now.body
		if old.kind == jsonOutput {
			same = sameData(t, old.body, now.body)
		}
		found := differences(t.Context(), "name", "a.txt", old, now)
		if (found == nil) != same {
			t.Fatalf("%q to %q: found %v", old.body, now.body, found)
		}
		for _, d := range found {
			if _, err := jsonpath.Parse(d.Symbol); old.kind == jsonOutput && err != nil {
				t.Errorf("a difference cannot be ignored: %v", err)
			}
		}
	})
}

func sampleAPI(f *testing.F) *goapi.API {
	dir := f.TempDir()
	testenv.Must(f, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module m.test\ngo 1.24\n"), 0o666))
	testenv.Must(f, os.WriteFile(filepath.Join(dir, "p.go"), []byte(`package p
		import "unicode"
		const Most = unicode.MaxRune - 1
		type Node interface{ node(); Name() string }
		type hidden struct{ *unicode.CaseRange; ID int "id" }
		func (*hidden) node() {}
		func (hidden) Name() string { return "" }
		type List[E any] = []E
		// Deprecated: no.
		func New[S ~[]E, E interface{ Node; comparable }](S) (h hidden) { return }`), 0o666))
	set, err := source.Open(source.Request{Dir: dir})
	testenv.Must(f, err)
	api, err := goapi.Take(f.Context(), set, []string{defaultPlatform}, nil, nil)
	testenv.Must(f, err)
	return api
}

// reread gives a file's snapshot with its body as an update would write it, or nil.
func reread(t *testing.T, data []byte) *snapshot {
	read := func(data []byte) (*snapshot, error) {
		s, err := newStored("a.txt", data).parse()
		switch {
		case err != nil:
		case s.kind == goAPI:
			s.body = s.api.String()
		case s.kind == jsonOutput:
			s.body = s.json.String()
		}
		return s, err
	}
	s, err := read(data)
	if err != nil {
		if p := finding.Problems(err)[0]; p.File != "a.txt" || p.Line < 1 || p.Line > 2+strings.Count(string(data), "\n") {
			t.Fatalf("the error is at no line of the file: %v", err)
		}
		return nil
	}
	if again, err := read([]byte(s.render())); err != nil || again.body != s.body {
		t.Fatalf("%q is read back as %+v, %v", s.render(), again, err)
	}
	return s
}

var hugeExponent = regexp.MustCompile(`[eE][-+]?\d{4}`)

// sameData compares documents as encoding/json and math/big read them.
func sameData(t *testing.T, a, b string) bool {
	if hugeExponent.MatchString(a + b) {
		t.Skip("math/big would compute the power")
	}
	decode := func(text string) (data any) {
		d := json.NewDecoder(strings.NewReader(text))
		d.UseNumber()
		testenv.Must(t, d.Decode(&data))
		return data
	}
	return cmp.Equal(decode(a), decode(b), cmp.Comparer(func(x, y json.Number) bool {
		p, _ := new(big.Rat).SetString(x.String())
		q, _ := new(big.Rat).SetString(y.String())
		return p.Cmp(q) == 0
	}))
}
