//go:build unix

package remote

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

// Samba's rsync passes --rsync-path on as it is. openrsync splits it into words
// and drops their quotes, and ssh joins the words with single spaces.
func TestEitherRsyncStartsInTheRightDirectory(t *testing.T) {
	top := t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(top, "rsync"), []byte("#!/bin/sh\n: > here\n"), 0o777))
	t.Setenv("PATH", top+":"+os.Getenv("PATH"))

	for _, name := range []string{"plain", "plain base", "two  spaces\tand a tab", `it's "é"`, "pl*", `$HOME; %s \n`, "line\n"} {
		dir := filepath.Join(top, name)
		testenv.Must(t, os.Mkdir(dir, 0o777))

		samba := rsyncIn(dir)
		open := strings.NewReplacer(`'`, "", `"`, "").Replace(strings.Join(strings.Fields(samba), " "))
		for _, line := range []string{samba, open} {
			login := exec.CommandContext(t.Context(), "sh", "-c", line+" --server . ./")
			login.Dir = top
			if out, err := login.CombinedOutput(); err != nil || os.Remove(filepath.Join(dir, "here")) != nil {
				t.Errorf("%q: rsync did not start there: %v\n%s", name, err, out)
			}
		}
	}
}
