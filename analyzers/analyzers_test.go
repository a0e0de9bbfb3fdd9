package analyzers_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/txtar"

	"github.com/qualitygate/qualitygate/analyzers"
	"github.com/qualitygate/qualitygate/analyzers/complexity"
	"github.com/qualitygate/qualitygate/analyzers/doccover"
	"github.com/qualitygate/qualitygate/analyzers/orphan"
	"github.com/qualitygate/qualitygate/dircap"
	"github.com/qualitygate/qualitygate/dupdetect"
)

const goMod = "module example.com/shop\n\ngo 1.24\n"

func extract(t *testing.T, fixture, dir string) {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", fixture+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range archive.Files {
		write(t, filepath.Join(dir, f.Name), string(f.Data))
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// together runs the analyzers as one, since analysistest takes only one.
func together(list []*analysis.Analyzer) *analysis.Analyzer {
	return &analysis.Analyzer{Name: "together", Doc: "all rules", Requires: list[0].Requires, Run: func(pass *analysis.Pass) (any, error) {
		for _, a := range list {
			if _, err := a.Run(pass); err != nil {
				return nil, err
			}
		}
		return nil, nil
	}}
}

func strict() *analysis.Analyzer {
	return together(analyzers.New(analyzers.Config{
		Complexity: complexity.Options{Cognitive: 5},
		Dupdetect:  dupdetect.Options{Tokens: 30, Lines: 5},
		Dircap:     dircap.Options{MaxFilesPerDir: 2},
	}))
}

func TestAnalysistestOnAModule(t *testing.T) {
	dir := t.TempDir()
	extract(t, "shop", dir)
	write(t, filepath.Join(dir, "go.mod"), goMod)
	analysistest.Run(t, dir, strict(), "./...")
}

func TestAnalysistestOnAGopathInsideAModule(t *testing.T) {
	host := t.TempDir()
	write(t, filepath.Join(host, "go.mod"), "module example.com/host\n")
	extract(t, "shop", filepath.Join(host, "testdata", "src", "example.com", "shop"))
	analysistest.Run(t, filepath.Join(host, "testdata"), strict(), "example.com/shop/...")
}

func TestPackageThatNoPatternReachesIsStillJudged(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "src", "shop", "_draft", "draft.go"), "package draft // want `no package comment`\n")
	analysistest.Run(t, dir, doccover.New(doccover.Options{}), "shop/_draft")

	module := filepath.Join(dir, "src", "shop")
	write(t, filepath.Join(module, "go.mod"), goMod)
	write(t, filepath.Join(module, "shop.go"), "package shop // want `no package comment`\n")
	analysistest.Run(t, module, doccover.New(doccover.Options{}), ".", "./_draft")
}

func TestAnotherLoadSeesAnEdit(t *testing.T) {
	dir, a := t.TempDir(), orphan.New(orphan.Options{})
	write(t, filepath.Join(dir, "go.mod"), goMod)
	lib := filepath.Join(dir, "internal", "lib", "lib.go")
	write(t, lib, "package lib // want `no other package`\n\nfunc init() {}\n")
	analysistest.Run(t, dir, a, "./internal/lib")

	write(t, lib, "package lib\n\nfunc init() {}\n")
	write(t, filepath.Join(dir, "main.go"), "package main\n\nimport _ \"example.com/shop/internal/lib\"\n")
	analysistest.Run(t, dir, a, "./internal/lib")
}

func TestSkipLeavesRulesOut(t *testing.T) {
	for skip, want := range map[string]string{
		"vet":           "doccover orphan complexity dupdetect dircap",
		"orphan dircap": "doccover complexity dupdetect",
		"gate":          "",
	} {
		var names []string
		for _, a := range analyzers.New(analyzers.Config{Skip: strings.Fields(skip)}) {
			names = append(names, a.Name)
		}
		if !slices.Equal(names, strings.Fields(want)) {
			t.Errorf("skipping %s leaves %v, want %s", skip, names, want)
		}
	}
}

// A transcript keeps what analysistest objects to.
type transcript struct{ strings.Builder }

func (tr *transcript) Errorf(format string, args ...any) { fmt.Fprintf(tr, format, args...) }

func TestInvalidOptionsFailTheRun(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "src", "a", "a.go"), "// Package a is fine.\npackage a\n")
	for want, a := range map[string]*analysis.Analyzer{
		"doccover.reject: error parsing regexp": doccover.New(doccover.Options{Reject: []string{"("}}),
		`"[roots" is not a valid glob`:          orphan.New(orphan.Options{Roots: []string{"[roots"}}),
		`"[all" is not a valid glob`:            analyzers.New(analyzers.Config{Exclude: []string{"[all"}})[0],
		"complexity.cognitive is -1":            complexity.New(complexity.Options{Cognitive: -1}),
		"dupdetect.tokens is -1":                dupdetect.New(dupdetect.Options{Tokens: -1}),
		"dircap.max-files-per-dir is -1":        dircap.New(dircap.Options{MaxFilesPerDir: -1}),
	} {
		var got transcript
		analysistest.Run(&got, dir, a, "a")
		if !strings.Contains(got.String(), want) {
			t.Errorf("%s says %q, want %q", a.Name, got.String(), want)
		}
	}
}

func TestAnAmbiguousConfigFailsTheRun(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"go.mod": goMod, "a.go": "package a\n", ".qualitygate.yaml": "", ".qualitygate.yml": ""} {
		write(t, filepath.Join(dir, name), text)
	}
	var got transcript
	analysistest.Run(&got, dir, orphan.New(orphan.Options{}), ".")
	if !strings.Contains(got.String(), "qualitygatescan") {
		t.Errorf("analysistest says %q, want a failed scan", got.String())
	}
}

func TestLoadGivesTheOptionsAndTheRulesToSkip(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "go.mod"), goMod)
	write(t, filepath.Join(dir, ".qualitygate.yaml"), "skip: [orphan, SA1019]\ndircap: {max-files-per-dir: 7}\n")
	cfg, err := analyzers.Load(dir)
	if err != nil || !slices.Equal(cfg.Skip, []string{"orphan", "SA1019"}) || cfg.Dircap.MaxFilesPerDir != 7 {
		t.Errorf("Load gives %+v, %v", cfg, err)
	}
}

func TestLoadFailsInARemovedDirectory(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	if err := os.Remove(dir); err != nil {
		t.Skip("this system keeps a working directory:", err)
	}
	if _, err := analyzers.Load("."); err == nil {
		t.Error("Load gave the defaults")
	}
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	for file, text := range map[string]string{".qualitygate.yaml": "orphans: {}\n", "go.work": "usee .\n"} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "go.mod"), goMod)
		write(t, filepath.Join(dir, file), text)
		if _, err := analyzers.Load(dir); err == nil || !strings.Contains(err.Error(), file+":1") {
			t.Errorf("with a bad %s, Load gives %v", file, err)
		}
	}
}
