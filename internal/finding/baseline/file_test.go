package baseline_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/finding/baseline"
)

var (
	root, _ = filepath.Abs("/project")
	path    = filepath.Join(root, baseline.Name)
)

func TestABadLineIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		". F assign":                         `:1: want "version 1" before the first entry`,
		"\xff\xfev\x00e\x00":                 `:1: want "version 1" before the first entry`,
		"version 1\nversion 10":              ":2: the baseline has version 10",
		"version 3":                          ":1: the baseline has version 3",
		"version 2\n. F @ assign":            ":2: not a baseline entry",
		"version 1\n\n. F":                   ":3: not a baseline entry",
		"# CR\rversion 1\r\n. F":             ":3: not a baseline entry",
		"version 1\na F assign":              ":2: not a baseline entry",
		"version 1\n. F complexity/a -1":     ":2: not a baseline entry",
		"version 1\n. F x/y 99999999999":     ":2: not a baseline entry",
		"version 1\n. \"F\\q\" assign":       ":2: not a baseline entry",
		"version 1\n\"./\\q\" F assign":      ":2: not a baseline entry",
		"version 1\n||||||| base":            ":2: unresolved merge conflict",
		"<<<<<<< HEAD\nversion 1\n=======\n": ":1: unresolved merge conflict",
	} {
		if _, err := baseline.Parse(path, []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func unordered(entries []baseline.Entry) []string {
	var all []string
	for _, e := range entries {
		all = append(all, fmt.Sprintf("%#v %d %q", e.Key, e.Score, e.Note))
	}
	slices.Sort(all)
	return all
}

func FuzzWhatIsReadIsWrittenAndReadAgain(f *testing.F) {
	for _, line := range []string{
		"./a T.M complexity/cognitive 20\n. - dircap/files 130\n./a T.M SA4006 # this value # is unused",
		`"./a b" "m[\"x y\"]#2" complexity/cyclomatic 17`,
		`. "-" assign`, `. "#" assign`, `. "\"" assign`, `. "" assign 0`, `"./\n" "\xff" assign`,
		". init @a.go#2 assign\n. Open @open_linux.go printf\n. _ @\"a b#1.go\"#1 assign # x", `. _ @"a#1" assign`,
		"./../b/ Größe doccover/name #\r\n",
	} {
		f.Add("\uFEFFversion 1\n" + line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		read, err := baseline.Parse(path, []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), path+":") {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		written := baseline.Format(root, read)
		again, err := baseline.Parse(path, written)
		if err != nil || !slices.Equal(unordered(read), unordered(again)) {
			t.Fatalf("%q is written as %q, and read again as %q, %v", unordered(read), written, unordered(again), err)
		}
		if slices.Reverse(again); !bytes.Equal(baseline.Format(root, again), written) {
			t.Fatalf("the order of the entries shows in %q", written)
		}
	})
}
