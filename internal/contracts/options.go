package contracts

import (
	"errors"
	"fmt"
	"go/types"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/module"

	"github.com/qualitygate/qualitygate/internal/contracts/change"
	"github.com/qualitygate/qualitygate/internal/sys/jsonpath"
	"github.com/qualitygate/qualitygate/internal/sys/sandbox"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

const (
	// apiName is that of the contract that needs no configuration.
	apiName         = "api"
	defaultPlatform = "linux/amd64"
)

// Options are the contracts section of the config. Paths are relative to the
// project's root.
type Options struct {
	// Dir holds the snapshots.
	Dir string `yaml:"dir"`
	// Platforms are those whose Go API is recorded besides that of linux/amd64.
	Platforms []Platform `yaml:"platforms"`
	// Tags are build tags for the Go API.
	Tags     []string `yaml:"tags"`
	Commands Commands `yaml:"commands"`
	// Changelog is a file that must have changed since a ref if a contract has.
	Changelog string `yaml:"changelog"`
	// RaisedGo is the class of a change that raises the go line of a module.
	RaisedGo string `yaml:"raised-go" check:"oneof=breaking|compatible"`
}

// DefaultOptions gives the options that hold where the config sets none.
func DefaultOptions() Options {
	return Options{Dir: "testdata/contracts", Platforms: []Platform{defaultPlatform}, RaisedGo: change.Breaking}
}

// Validate refuses a path that would mean something else on another machine.
func (o Options) Validate() error {
	for _, path := range []string{o.Dir, o.Changelog} {
		if filepath.IsAbs(path) {
			return fmt.Errorf("%s must be relative to the project's root", path)
		}
	}
	return nil
}

func (o Options) platforms() []string {
	all := []string{defaultPlatform}
	for _, p := range o.Platforms {
		all = append(all, string(p))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// A Platform is GOOS/GOARCH.
type Platform string

// Validate refuses what Go has no port for. A misspelt system would match no
// file of its own, and so check nothing.
func (p Platform) Validate() error {
	system, arch, _ := strings.Cut(string(p), "/")
	const systems = "aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows"
	if !slices.Contains(strings.Fields(systems), system) || types.SizesFor("gc", arch) == nil {
		return fmt.Errorf("unknown platform %q: choose from `go tool dist list`", p)
	}
	return nil
}

// Commands are the contracts that are a command's output, by name.
type Commands map[string]Command

var contractName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

// Validate refuses names that cannot each have a file on every system.
func (c Commands) Validate() error {
	taken := map[string]string{apiName: "the Go API"}
	for _, name := range slices.Sorted(maps.Keys(c)) {
		switch other := taken[strings.ToLower(name)]; {
		case !contractName.MatchString(name) || module.CheckFilePath(name+extension) != nil:
			return fmt.Errorf("%q cannot name a file on every system: use letters, digits, '-', '_' and '.', and no device name of Windows", name)
		case other != "":
			return fmt.Errorf("%q would share its snapshot with %s: choose another name", name, other)
		case c[name].Run == "":
			return fmt.Errorf("%q needs a command line under `run`", name)
		}
		taken[strings.ToLower(name)] = name
	}
	return nil
}

// A Command is a command whose output is a contract.
type Command struct {
	// Run is shell text.
	Run string `yaml:"run"`
	// Exit is the status that it must end with.
	Exit int `yaml:"exit" check:"min=0"`
	// Ignore has JSON paths that are left out.
	Ignore []string `yaml:"ignore"`
	// Redact has regular expressions for text that is left out.
	Redact []string `yaml:"redact" check:"regexp"`
	// Keep has what is carried into the sandbox.
	Keep []string `yaml:"keep"`
	// Timeout is two minutes if zero.
	Timeout time.Duration `yaml:"timeout"`
	// Unclassified says what a change counts as where the output itself does not tell.
	Unclassified string `yaml:"unclassified" check:"oneof=breaking|compatible|patch"`
}

// Validate finds the mistakes that would otherwise show only once it has run.
func (c Command) Validate() error {
	var errs []error
	if c.Run != "" {
		errs = append(errs, shell.Check(c.Run))
	}
	if c.Timeout < 0 {
		errs = append(errs, fmt.Errorf("the timeout %v is negative", c.Timeout))
	}

	for _, path := range c.Ignore {
		_, err := jsonpath.Parse(path)
		errs = append(errs, err)
	}

	for _, entry := range c.Keep {
		errs = append(errs, sandbox.CheckKeep(entry))
	}
	return errors.Join(errs...)
}
