package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/dircap"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

// This counts for itself, so that it holds even if the rule breaks.
func TestRepositoryIsUnderTheDirectoryCap(t *testing.T) {
	counts := map[string]int{}
	testenv.Must(t, filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") {
			counts[filepath.Dir(path)]++
		}
		return err
	}))
	if counts[filepath.FromSlash("../../dircap")] == 0 {
		t.Fatal("the walk missed the source")
	}
	for dir, n := range counts {
		if n > dircap.DefaultMaxFilesPerDir {
			t.Errorf("%s has %d Go files", dir, n)
		}
	}
}

func TestDocumentedDirectoryCapIsTheDefault(t *testing.T) {
	for page, pattern := range map[string]string{
		"README.md":             `more than (\d+) Go files`,
		"dircap/README.md":      "max-files-per-dir` \\| `(\\d+)`",
		"docs/configuration.md": `max-files-per-dir: (\d+)`,
	} {
		text, err := os.ReadFile(filepath.Join("../..", page))
		testenv.Must(t, err)
		if m := regexp.MustCompile(pattern).FindSubmatch(text); m == nil || string(m[1]) != strconv.Itoa(dircap.DefaultMaxFilesPerDir) {
			t.Errorf("%s says %q, and the default is %d", page, m, dircap.DefaultMaxFilesPerDir)
		}
	}
}

func TestDirectoryCapPasses120FilesAndFails121(t *testing.T) {
	dir := t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/big\n"), 0o666))
	for n := 1; n <= 121; n++ {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("f%d.go", n)), []byte("package big\n"), 0o666))
		if n < 120 {
			continue
		}
		out := outputIn(t, dir, nil, "qualitygate", "--only", "dircap")
		if failed := strings.Contains(out, "has 121 Go files, limit 120"); failed != (n == 121) || strings.Contains(out, "PASS") == failed {
			t.Errorf("with %d files:\n%s", n, out)
		}
	}
}
