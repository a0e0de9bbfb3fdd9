package directive_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/directive"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/testenv"
)

func FuzzADirectiveTakesOnlyWhatItNames(f *testing.F) {
	for _, text := range []string{
		"//qualitygate:ignore assign it is a test\npackage p //nolint\n",
		"\uFEFFpackage p\r\n\r\n//nolint:govet,dupl // why\r\nfunc F() {\r\n\tx = x //qualitygate:ignore assign, SA4018 - why\r\n}\r\n//nolint",
		"package p\n//line a.go:99\nvar (\n\ta = []int{ //qualitygate:ignore doccover\n\t\t1, //qualitygate:ignor\n\t}\n)\n",
		"package p\nfunc F(\n\ta int, //nolint:all\n) { //qualitygate:ignore doccover why\n\tif a {\n\t} else { //nolint\n\tswitch {\n\tcase",
	} {
		f.Add(text)
	}
	dir := f.TempDir()
	testenv.Must(f, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module m\n"), 0o666))
	f.Fuzz(func(t *testing.T, text string) {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, "a.go"), []byte(text), 0o666))
		set, err := source.Open(source.Request{Dir: dir})
		testenv.Must(t, err)
		lines := strings.Split(text, "\n")
		for _, d := range directive.Parse(source.Files(set.Selected)[0]) {
			line := strings.ReplaceAll(lines[d.Line-1], "\r", "")
			if !strings.Contains(line, "//qualitygate:") && !strings.Contains(line, "nolint") {
				t.Fatalf("a directive is read from %q", line)
			}
			for n := range len(lines) {
				place := finding.Place{File: d.File, Line: n + 1, Column: 1}
				if d.Takes(finding.Finding{Rule: "doccover", Place: place}) && (!strings.Contains(line, "doccover") || d.Reason == "") {
					t.Fatalf("%q takes out doccover on line %d", line, place.Line)
				}
			}
		}
	})
}
