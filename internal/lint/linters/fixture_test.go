package linters_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/rule"
)

// A fixture is a small module in NAME/testdata/*.txtar, with what one linter says of it:
//
//	want       the findings under default settings, as lines "file:line: message"
//	golden     the first Go file once it is formatted, or fixed; optional for a linter
//	X.yml      the linter's block of settings, with X.want and X.golden, or X.error
//	X.error    a part of the error with which those settings are refused
//
// Its linter is the one that the archive is named after, or else its directory.
// Without a go.mod, the module is example.com/m. Code that looks like a finding
// and is none has the words "near miss" in a comment on its line, or just above.
type fixture struct {
	path, linter string
	archive      *txtar.Archive
}

func fixtures(t *testing.T) []fixture {
	paths, err := filepath.Glob("*/testdata/*.txtar")
	testenv.Must(t, err)

	var all []fixture
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		testenv.Must(t, err)
		linter := strings.TrimSuffix(filepath.Base(path), ".txtar")
		if len(rulesOf(linter)) == 0 {
			linter = filepath.Dir(filepath.Dir(path))
		}
		all = append(all, fixture{path, linter, archive})
	}
	return all
}

// rulesOf gives a linter's rules. Only govet and staticcheck have several.
func rulesOf(linter string) []rule.Rule {
	return slices.DeleteFunc(slices.Clone(rule.Rules()), func(r rule.Rule) bool { return r.Linter != linter })
}

func (f fixture) formatter() bool { return rulesOf(f.linter)[0].Group == rule.Formatters }

// file gives a file of the archive.
func (f fixture) file(name string) (string, bool) {
	i := slices.IndexFunc(f.archive.Files, func(file txtar.File) bool { return file.Name == name })
	if i < 0 {
		return "", false
	}
	return string(f.archive.Files[i].Data), true
}

// first gives the first Go file.
func (f fixture) first() txtar.File {
	return f.archive.Files[slices.IndexFunc(f.archive.Files, func(file txtar.File) bool { return strings.HasSuffix(file.Name, ".go") })]
}

// variants lists the prefixes of the files that belong together: "" and each "X.".
func (f fixture) variants() []string {
	all := []string{""}
	for _, file := range f.archive.Files {
		if prefix, ok := strings.CutSuffix(file.Name, "yml"); ok && !strings.Contains(prefix, "/") && prefix[0] != '.' {
			all = append(all, prefix)
		}
	}
	return all
}

// result gives what a variant is expected to yield.
func (f fixture) result(variant string) string {
	want, _ := f.file(variant + "want")
	if f.formatter() {
		want, _ = f.file(variant + "golden")
	}
	return want
}

// unpack writes the module to a new directory.
func (f fixture) unpack(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(testenv.Unpack(t, f.path))
	testenv.Must(t, err)
	if _, ok := f.file("go.mod"); !ok {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/m\n\ngo 1.26\n"), 0o644))
	}
	return dir
}

// store replaces or adds a file, in the archive and on disk.
func (f fixture) store(t *testing.T, name, text string) {
	files := f.archive.Files
	i := slices.IndexFunc(files, func(file txtar.File) bool { return file.Name == name })
	if i < 0 {
		// An answer follows its settings, and the default answer precedes them all.
		i = slices.IndexFunc(files, func(file txtar.File) bool { return file.Name == strings.TrimSuffix(name, filepath.Ext(name))+".yml" }) + 1
		if i == 0 {
			i = slices.IndexFunc(files, func(file txtar.File) bool { return strings.HasSuffix(file.Name, ".yml") })
		}
		if i < 0 {
			i = len(files)
		}
		f.archive.Files = slices.Insert(files, i, txtar.File{Name: name})
	}
	f.archive.Files[i].Data = []byte(text)
	testenv.Must(t, os.WriteFile(f.path, txtar.Format(f.archive), 0o644))
}

// nearMisses gives "file:line:" for each line that is marked as a near miss.
func (f fixture) nearMisses() []string {
	var marked []string
	for _, file := range f.archive.Files {
		for i, line := range bytes.Split(file.Data, []byte("\n")) {
			if !bytes.Contains(bytes.ToLower(line), []byte("near miss")) {
				continue
			}
			marked = append(marked, fmt.Sprintf("%s:%d:", file.Name, i+1))
			if bytes.HasPrefix(bytes.TrimSpace(line), []byte("//")) {
				marked = append(marked, fmt.Sprintf("%s:%d:", file.Name, i+2))
			}
		}
	}
	return marked
}

// A found is one finding, of ours or the oracle's.
type found struct {
	file    string
	line    int
	message string
}

// render gives findings as a want file has them: sorted, and relative to dir.
func render(dir string, findings []found) string {
	var lines []string
	slices.SortFunc(findings, func(a, b found) int {
		return strings.Compare(fmt.Sprintf("%s %9d %s", a.file, a.line, a.message), fmt.Sprintf("%s %9d %s", b.file, b.line, b.message))
	})
	for _, f := range findings {
		line := fmt.Sprintf("%s:%d: %s", f.file, f.line, f.message)
		lines = append(lines, strings.NewReplacer(dir+string(filepath.Separator), "", "\n", `\n`).Replace(line)+"\n")
	}
	return strings.Join(lines, "")
}
