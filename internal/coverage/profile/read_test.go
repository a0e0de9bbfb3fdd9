package profile_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/tools/txtar"

	"github.com/qualitygate/qualitygate/internal/coverage/profile"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
)

// FuzzReadersRefuseOrKeepTheirMeaning reads text as a profile or as saved data. An
// error must name a line of it. What is accepted must mean the same when it is
// saved on Windows, joined to itself, or stored and read back.
func FuzzReadersRefuseOrKeepTheirMeaning(f *testing.F) {
	s, read := readers(f)
	f.Fuzz(func(t *testing.T, text []byte) {
		data, err := read(text)
		if err != nil {
			if p := finding.Problems(err)[0]; p.File != "data" || p.Line < 1 || p.Line > 1+bytes.Count(text, []byte("\n")) {
				t.Fatalf("the error has no place in the text: %v", err)
			}
			return
		}
		for form, other := range map[string][]byte{
			"saved on Windows": append([]byte("\uFEFF"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...),
			"joined to itself": slices.Concat(text, []byte("\n\n"), text),
			"stored":           data.Encode(),
		} {
			if again, err := read(other); err != nil || !bytes.Equal(again.Encode(), data.Encode()) {
				t.Fatalf("it differs when %s: %v", form, err)
			}
		}
		if cmp.Or(s.Fits(data), data.MissingShards()) == nil && len(data.Files[s.Files[0].Key].States) > 0 {
			res, _ := verdict.Check(s, data, nil)
			for m, count := range res.Totals {
				if count.Covered+count.Unknown > count.Total {
					t.Fatalf("%s are %+v", verdict.Metrics[m], count)
				}
			}
		}
	})
}

const scripts = "../../../testdata/script/coverage/"

// module opens that of the inference script.
func module(t testing.TB) (s *scope.Scope, b *scope.Build, dir string) {
	t.Helper()
	dir = testenv.Unpack(t, scripts+"inference.txtar")
	set, err := source.Open(source.Request{Dir: dir})
	testenv.Must(t, err)
	s, err = scope.New(set, func(*source.Module) []string { return nil })
	testenv.Must(t, err)
	s.NoCache = true
	b, err = s.Build(t.Context(), nil)
	testenv.Must(t, err)
	return s, b, dir
}

// readers seeds f with data of the module, and with the bad data of another script.
func readers(f *testing.F) (*scope.Scope, func([]byte) (*record.Data, error)) {
	s, b, dir := module(f)
	read := func(text []byte) (*record.Data, error) {
		if bytes.HasPrefix(bytes.TrimLeft(text, "\uFEFF"), []byte("{")) {
			return record.Decode("data", bytes.NewReader(text))
		}
		sources := profile.NewSources(s, b)
		err := sources.Read("data", bytes.NewReader(text))
		data, _ := sources.Data()
		return data, err
	}

	_, untested := gocmd.Command{Dir: dir}.Output(f.Context(), "test", "-vet=off", "-covermode=atomic", "-coverprofile=c.out")
	testenv.Must(f, untested)
	blocks, err := os.ReadFile(filepath.Join(dir, "c.out"))
	testenv.Must(f, err)
	data, err := read(blocks)
	testenv.Must(f, err)
	f.Add(blocks)
	f.Add(data.Encode())
	bad, err := txtar.ParseFile(scripts + "bad-data.txtar")
	testenv.Must(f, err)
	for _, file := range bad.Files {
		f.Add(file.Data)
	}
	return s, read
}

func TestAFailedReadIsNoEndOfTheData(t *testing.T) {
	s, b, _ := module(t)
	broken := func(text string) io.Reader {
		return io.MultiReader(strings.NewReader(text), iotest.ErrReader(errors.New("bad sector")))
	}
	_, saved := record.Decode("data", broken(`{"format": "qualitygate-coverage", "version": 1, "runs": [{}]}`))
	blocks := profile.NewSources(s, b).Read("data", broken("mode: set\nexample.com/other/a.go:1.1,2.2 1 1\n"))
	if got := fmt.Sprint(saved, "; ", blocks); got != "data: bad sector; data:3: bad sector" {
		t.Error(got)
	}
}

// endless is a profile in which no block repeats.
type endless struct {
	name string
	line int
	rest strings.Reader
}

func (e *endless) Read(p []byte) (int, error) {
	if e.rest.Len() == 0 {
		e.line++
		e.rest.Reset(fmt.Sprintf("mode: set\n%s:%d.1,%[2]d.2 1 1\n", e.name, e.line))
	}
	return e.rest.Read(p)
}

func TestDistinctLinesHaveALimit(t *testing.T) {
	s, b, _ := module(t)
	err := profile.NewSources(s, b).Read("data", &endless{name: "example.com/other/" + strings.Repeat("a", 60_000)})
	if !strings.Contains(fmt.Sprint(err), "the distinct lines of the profiles take more than 256 MiB") {
		t.Error(err)
	}
}
