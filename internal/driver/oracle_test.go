package driver_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

func TestFindingsEqualTheStockCheckers(t *testing.T) {
	dir, store := testenv.Unpack(t, "../../testdata/planted.txtar"), newCache(t)
	tagged := func() job {
		j := newJob(t, in(dir), store, stockRules())
		j.BuildFlags = []string{"-tags=extra"}
		return j
	}
	want := tagged().oracle(t, dir, "./...")
	check := func(name string) {
		if diff := cmp.Diff(want, tagged().findings(t)); diff != "" || len(want) < 50 {
			t.Errorf("%s, of %d findings (-checker +driver):\n%s", name, len(want), diff)
		}
	}
	check("cold")
	check("warm")

	vendor := exec.CommandContext(t.Context(), "go", "mod", "vendor")
	vendor.Dir = dir
	testenv.Must(t, vendor.Run())
	testenv.Must(t, os.RemoveAll(filepath.Join(dir, "dep")))
	check("vendored")
}

// The stock checker keeps every dependency's syntax and IR in memory, which for
// a large project is more than a machine has. Name some of its packages:
//
//	ORACLE_DIR=path/to/module ORACLE_PACKAGES='./a/... ./b' go test ./internal/driver -run Project
func TestFindingsEqualTheStockCheckersOnAProject(t *testing.T) {
	dir, patterns := os.Getenv("ORACLE_DIR"), strings.Fields(os.Getenv("ORACLE_PACKAGES"))
	if dir == "" {
		t.Skip("ORACLE_DIR names no project")
	}
	j := newJob(t, in(dir, patterns...), nil, stockRules())
	got := j.findings(t)
	t.Logf("%d findings", len(got))
	if diff := cmp.Diff(j.oracle(t, dir, patterns...), got); diff != "" {
		t.Errorf("(-checker +driver):\n%s", diff)
	}
}
