// Package testexec stands between go test and the test binaries that it starts.
// That gives each package variables and flags of its own, and lets us keep its
// binary, with the arguments that go test has worked out, to run it again.
//
// go test -exec starts this very program, which init then takes over.
package testexec

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// marker is the first argument of the program when go test has started it.
const marker = "-qualitygate-test-exec"

func init() {
	if len(os.Args) < 4 || os.Args[1] != marker {
		return
	}
	if err := intercept(Dir(os.Args[2]), os.Args[3], os.Args[4:]); err != nil {
		fmt.Fprintln(os.Stderr, "qualitygate:", err)
		os.Exit(2)
	}
	os.Exit(0)
}

// A Dir holds the plans and the kept binaries of one run.
type Dir string

// A Plan says what to do with the test binary of one package.
type Plan struct {
	// Env and Args are added to those of go test.
	Env, Args []string
	// Keep saves the binary for [Dir.Kept].
	Keep bool
	// Skip passes without running the binary, so go test only builds and vets.
	Skip bool
}

// Flag gives the flag for go test that puts the plans into effect.
func (d Dir) Flag() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return "-exec=" + strings.Join([]string{quote(self), marker, quote(string(d))}, " "), nil
}

// quote follows the go command, which knows both kinds of quotes and no escapes.
func quote(word string) string {
	if strings.Contains(word, "'") {
		return `"` + word + `"`
	}
	return "'" + word + "'"
}

// Of gives the directory for the files of the package that is in pkgDir.
func (d Dir) Of(pkgDir string) string {
	resolved, _ := filepath.EvalSymlinks(pkgDir) // go test reports a package that is gone
	return filepath.Join(string(d), fmt.Sprintf("%.8x", sha256.Sum256([]byte(resolved))))
}

// Set stores the plan for the package in pkgDir. Every package must have one.
func (d Dir) Set(pkgDir string, plan Plan) error {
	if err := os.MkdirAll(d.Of(pkgDir), 0o777); err != nil {
		return err
	}
	text, _ := json.Marshal(plan) // text always encodes
	return os.WriteFile(filepath.Join(d.Of(pkgDir), "plan"), text, 0o666)
}

// intercept runs in the package's directory, in place of its test binary.
func intercept(d Dir, program string, args []string) error {
	dir, _ := os.Getwd() // without one there is no plan
	var plan Plan
	text, _ := os.ReadFile(filepath.Join(d.Of(dir), "plan"))
	if err := json.Unmarshal(text, &plan); err != nil {
		return fmt.Errorf("no plan for the tests in %s: %w", dir, err)
	}

	if plan.Keep {
		if err := keep(d.Of(dir), Binary{Path: program, Args: args, Env: os.Environ()}); err != nil {
			return err
		}
	}
	if plan.Skip {
		return nil
	}
	return become(slices.Concat([]string{program}, plan.Args, args), append(os.Environ(), plan.Env...))
}
