package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

func TestMain(m *testing.M) {
	if os.Getenv("NOTICES") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// notices runs the command, and gives all that it prints.
func notices(t *testing.T, dir, pattern string) (string, error) {
	self, err := os.Executable()
	testenv.Must(t, err)
	cmd := exec.Command(self, pattern)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "NOTICES=1")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestWeLinkOnlyAllowedLicences(t *testing.T) {
	out, err := notices(t, "../../..", "./...")
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for _, want := range []string{"==== Go: LICENSE ====", "==== go-simpler.org/sloglint@", ": go/ir/LICENSE ====", ": NOTICE ===="} {
		if !strings.Contains(out, want) {
			t.Errorf("the notices lack %q", want)
		}
	}
}

func TestOtherLicencesAreRefused(t *testing.T) {
	dir := testenv.Unpack(t, "testdata/modules.txtar")
	for pattern, want := range map[string]string{
		"./copyleft": "example.com/copyleft@v0.0.0: LICENSE is not a licence that we may link",
		"./nested":   "example.com/nested@v0.0.0: inner/COPYING is not a licence that we may link",
		"./bare":     "example.com/bare@v0.0.0: there is no licence at its root",
		"./missing":  "go list failed",
	} {
		if out, err := notices(t, dir, pattern); err == nil || !strings.HasPrefix(out, want) {
			t.Errorf("%s: got %v: %s", pattern, err, out)
		}
	}
}

func TestAddedRestrictionsAreRefused(t *testing.T) {
	for licence, want := range map[string]bool{
		"Permission is hereby\ngranted, free of charge":                               true,
		"Permission is hereby granted, free of charge, subject to the Commons Clause": false,
		"All rights reserved.": false,
		"Mozilla Public License Version 2.0, or the General Public License": false,
	} {
		if isAllowed(licence) != want {
			t.Errorf("%q: allowed is not %v", licence, want)
		}
	}
}

func TestGosLicenceMayLieAboveItsRoot(t *testing.T) {
	dir := t.TempDir()
	if got := goLicenceDir(filepath.Join(dir, "libexec")); got != dir {
		t.Errorf("got %s, want %s", got, dir)
	}
}
