//go:build unix

package main

import (
	"os"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/testenv"
)

func TestADirectoryThatCannotBeListedIsNoPass(t *testing.T) {
	t.Parallel()
	p := &releaseProject{t: t, dir: t.TempDir()}
	root, err := os.OpenRoot(p.dir)
	testenv.Must(t, err)
	defer root.Close()
	testenv.Must(t, root.MkdirAll(strings.Repeat(strings.Repeat("d", 200)+"/", 25), 0o777))
	_, stderr := p.release(2, "--only", "credentials")
	p.says(stderr, "file name too long")
}
