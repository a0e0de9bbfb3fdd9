package source

import (
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"go/build/constraint"
	"os"
	"slices"
	"strings"
)

// A Target is one way to build the code. What it leaves out comes from the environment.
type Target struct {
	// GOOS is the operating system.
	GOOS string `yaml:"goos"`
	// GOARCH is the architecture.
	GOARCH string `yaml:"goarch"`
	// Tags are the build tags.
	Tags []string `yaml:"tags" check:"tag"`
	// Cgo turns cgo on or off. The go command has it off for another platform.
	Cgo *bool `yaml:"cgo"`
}

// ports are the platforms that Go builds for, with the usual ones first.
var ports = strings.Fields(`linux/amd64 darwin/arm64 windows/amd64 linux/arm64 linux/386 linux/arm darwin/amd64
	windows/arm64 windows/386 freebsd/amd64 openbsd/amd64 netbsd/amd64 dragonfly/amd64 solaris/amd64 illumos/amd64
	aix/ppc64 plan9/amd64 js/wasm wasip1/wasm android/arm64 ios/arm64 linux/loong64 linux/mips linux/mips64
	linux/mips64le linux/mipsle linux/ppc64 linux/ppc64le linux/riscv64 linux/s390x android/386 android/amd64
	android/arm freebsd/386 freebsd/arm freebsd/arm64 freebsd/riscv64 ios/amd64 netbsd/386 netbsd/arm netbsd/arm64
	openbsd/386 openbsd/arm openbsd/arm64 openbsd/ppc64 openbsd/riscv64 plan9/386 plan9/arm`)

// Validate refuses a platform that does not exist. The go command would list no
// file for it, and the gate would pass.
func (t Target) Validate() error {
	switch {
	case t.GOOS != "" && !slices.Contains(systems, t.GOOS):
		return fmt.Errorf("unknown goos %q", t.GOOS)
	case t.GOARCH != "" && !slices.Contains(architectures, t.GOARCH):
		return fmt.Errorf("unknown goarch %q", t.GOARCH)
	case t.GOOS != "" && t.GOARCH != "" && !slices.Contains(ports, t.platform()):
		return fmt.Errorf("there is no port of Go to %s", t.platform())
	}
	return nil
}

// CheckTag refuses what cannot be one build tag.
func CheckTag(tag string) error {
	expr, _ := constraint.Parse("//go:build " + tag) // nil after an error
	if one, ok := expr.(*constraint.TagExpr); !ok || one.Tag != tag {
		return errors.New("want one build tag, of letters, digits, dots and underscores")
	}
	return nil
}

// platform gives GOOS/GOARCH. Where the target names one of the two, and Go has no port
// with the environment's other, the first port that fits is taken: js implies wasm.
func (t Target) platform() string {
	own := cmp.Or(t.GOOS, build.Default.GOOS) + "/" + cmp.Or(t.GOARCH, build.Default.GOARCH)
	i := slices.IndexFunc(ports, func(port string) bool {
		return t.GOARCH == "" && strings.HasPrefix(port, t.GOOS+"/") || t.GOOS == "" && strings.HasSuffix(port, "/"+t.GOARCH)
	})
	if i < 0 || slices.Contains(ports, own) {
		return own
	}
	return ports[i]
}

// String gives a name such as "linux/amd64" or "linux/amd64+integration+nocgo".
func (t Target) String() string {
	parts := append([]string{t.platform()}, t.Tags...)
	if t.Cgo != nil {
		parts = append(parts, map[bool]string{true: "cgo", false: "nocgo"}[*t.Cgo])
	}
	return strings.Join(parts, "+")
}

// With gives the target with more tags.
func (t Target) With(tags ...string) Target {
	t.Tags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.Tags, tags))))
	return t
}

// Env gives the variables that have the go command build for the target.
func (t Target) Env() []string {
	var env []string
	if t.GOOS != "" || t.GOARCH != "" {
		goos, goarch, _ := strings.Cut(t.platform(), "/")
		env = []string{"GOOS=" + goos, "GOARCH=" + goarch}
	}
	if t.Cgo != nil {
		env = append(env, map[bool]string{true: "CGO_ENABLED=1", false: "CGO_ENABLED=0"}[*t.Cgo])
	}
	return env
}

// BuildFlags gives the flags that do so.
func (t Target) BuildFlags() []string {
	if len(t.Tags) == 0 {
		return nil
	}
	return []string{"-tags=" + strings.Join(t.Tags, ",")}
}

// Tags gives the build tags that the value of a -tags flag names, or without one
// those in GOFLAGS, which a flag replaces.
func Tags(flag string) []string {
	list := flag
	for word := range strings.FieldsSeq(os.Getenv("GOFLAGS")) {
		if value, ok := strings.CutPrefix(strings.TrimLeft(word, "-"), "tags="); ok {
			list = cmp.Or(flag, value)
		}
	}
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
}
