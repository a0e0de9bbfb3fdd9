package testenv

import (
	"os"
	"testing"

	"golang.org/x/tools/txtar"
)

// Unpack writes the files of a txtar archive to a new temporary directory.
func Unpack(t testing.TB, archive string) string {
	t.Helper()
	dir := t.TempDir()
	parsed, err := txtar.ParseFile(archive)
	Must(t, err)
	files, err := txtar.FS(parsed)
	Must(t, err)
	Must(t, os.CopyFS(dir, files))
	return dir
}

// Must ends the test if a step that it only relies on fails.
func Must(t Test, err error) {
	if err != nil {
		t.Fatal(err)
	}
}
