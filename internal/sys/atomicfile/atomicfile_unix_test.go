//go:build unix

package atomicfile_test

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/sys/atomicfile"
)

func oldFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "old")
	testenv.Must(t, os.WriteFile(path, []byte("old"), 0o600))
	return path
}

func wantText(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s has %q, %v; want %q", filepath.Base(path), got, err, want)
	}
}

func TestAReaderKeepsTheOldContentAndNothingIsLeftBehind(t *testing.T) {
	path := oldFile(t)
	reader, err := os.Open(path)
	testenv.Must(t, err)
	defer reader.Close()

	testenv.Must(t, atomicfile.Write(path, []byte("new")))
	wantText(t, path, "new")
	if got, err := io.ReadAll(reader); string(got) != "old" {
		t.Errorf("the open file has %q, %v", got, err)
	}
	if entries, err := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the directory has %v, %v", entries, err)
	}
}

func TestAFileKeepsItsOwnerAndMode(t *testing.T) {
	path := oldFile(t)
	owner, group := os.Geteuid(), os.Getegid()
	if owner == 0 { // as in a container, on a mounted checkout
		owner, group = 1234, 5678
	}
	testenv.Must(t, os.Chown(path, owner, group))
	testenv.Must(t, os.Chmod(path, 0o750|os.ModeSetuid))

	testenv.Must(t, atomicfile.Write(path, []byte("new")))
	info, err := os.Stat(path)
	testenv.Must(t, err)
	if stat := info.Sys().(*syscall.Stat_t); int(stat.Uid) != owner || int(stat.Gid) != group || info.Mode() != 0o750|os.ModeSetuid {
		t.Errorf("the file belongs to %d:%d, with the mode %v", stat.Uid, stat.Gid, info.Mode())
	}
}

func TestWritingThroughALinkChangesItsTarget(t *testing.T) {
	for name, link := range map[string]func(target, link string) error{
		"symbolic": os.Symlink,
		"hard":     os.Link,
		"dangling": func(target, link string) error {
			testenv.Must(t, os.Remove(target))
			return os.Symlink(target, link)
		},
	} {
		target, path := oldFile(t), filepath.Join(t.TempDir(), name)
		testenv.Must(t, link(target, path))
		testenv.Must(t, atomicfile.Write(path, []byte(name)))
		wantText(t, target, name)
	}
}
