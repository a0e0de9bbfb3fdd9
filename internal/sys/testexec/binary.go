package testexec

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Binary is a test binary, and how go test would have run it.
type Binary struct {
	Path      string
	Args, Env []string
}

// keep copies a binary out of the work directory of go test, which is about to go.
func keep(dir string, b Binary) error {
	program, err := os.ReadFile(b.Path)
	if err != nil {
		return err
	}
	b.Path = filepath.Join(dir, filepath.Base(b.Path))
	if err := os.WriteFile(b.Path, program, 0o777); err != nil {
		return err
	}

	text, _ := json.Marshal(b) // text always encodes
	return os.WriteFile(filepath.Join(dir, "binary"), text, 0o600)
}

// Kept gives the test binary of the package in pkgDir, unless it has none.
func (d Dir) Kept(pkgDir string) (b Binary, ok bool) {
	text, _ := os.ReadFile(filepath.Join(d.Of(pkgDir), "binary"))
	err := json.Unmarshal(text, &b)
	return b, err == nil
}

// Flag gives the value of one of the testing package's flags, such as "run".
func (b Binary) Flag(name string) (value string) {
	for _, arg := range b.Args {
		if v, ok := strings.CutPrefix(arg, "-test."+name+"="); ok {
			value = v
		}
	}
	return value
}

// With gives the command line with flags of the testing package, such as
// "run=TestX", in place of those of the same names.
func (b Binary) With(flags ...string) []string {
	args, rest := []string{b.Path}, slices.Clone(b.Args)
	for _, flag := range flags {
		name, _, _ := strings.Cut(flag, "=")
		rest = slices.DeleteFunc(rest, func(arg string) bool { return strings.HasPrefix(arg, "-test."+name+"=") })
		args = append(args, "-test."+flag)
	}
	return append(args, rest...)
}

// List gives the flag with which the binary prints the tests that it would run.
func (b Binary) List() string {
	top, _, nested := strings.Cut(b.Flag("run"), "/")
	if _, err := regexp.Compile(top); top == "" || err != nil || nested && strings.Contains(b.Flag("run"), "|") {
		return "list=."
	}
	return "list=" + top
}

var listed = regexp.MustCompile(`(?m)^(?:Test|Example|Fuzz)[\pL\pN_]*\r?$`)

// Listed reads the names that the binary has printed for [Binary.List].
func Listed(output string) []string {
	var names []string
	for _, name := range listed.FindAllString(output, -1) {
		names = append(names, strings.TrimSpace(name))
	}
	return names
}

// Only gives the flag that runs these top-level tests. What the user's own -run
// says of subtests still holds.
func (b Binary) Only(tests ...string) string {
	flag := "run=^(" + strings.Join(tests, "|") + ")$"
	if _, below, nested := strings.Cut(b.Flag("run"), "/"); nested {
		return flag + "/" + below
	}
	return flag
}
