package testenv

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/txtar"
)

// Cases runs the cases of an archive. A case is some files, and then one named "BEHAVIOUR/want".
// That has what describe must say of a directory with those files, less the directory's
// path. UPDATE_SCRIPTS=1 rewrites it.
func Cases(t *testing.T, path string, describe func(t *testing.T, dir string) string) {
	archive, err := txtar.ParseFile(path)
	Must(t, err)

	first := 0
	for i, want := range archive.Files {
		name, ok := strings.CutSuffix(want.Name, "/want")
		if !ok {
			continue
		}
		files := archive.Files[first:i]
		first = i + 1

		t.Run(name, func(t *testing.T) {
			dir, err := filepath.EvalSymlinks(t.TempDir())
			Must(t, err)
			for _, f := range files {
				Write(t, filepath.Join(dir, f.Name), string(f.Data))
			}
			got := strings.NewReplacer(dir+string(filepath.Separator), "", dir, ".", string(filepath.Separator), "/").Replace(describe(t, dir))
			if os.Getenv("UPDATE_SCRIPTS") != "" {
				archive.Files[i].Data = []byte(got)
				Write(t, path, string(txtar.Format(archive)))
			}
			Equal(t, string(archive.Files[i].Data), got)
		})
	}
}

// Equal ends the test with a diff if two texts differ.
func Equal(t Test, want, got string) {
	if diff := udiff.Unified("want", "got", want, got); diff != "" {
		t.Fatal(diff)
	}
}

// Write makes a file, and its directory.
func Write(t Test, path, text string) {
	Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	Must(t, os.WriteFile(path, []byte(text), 0o666))
}
