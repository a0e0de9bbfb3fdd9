// Package lanes declares a project's checks: the lanes section of the config.
//
// The work is in its sub-packages. plan turns a selection into steps, runner runs
// them in a sandbox, record keeps what happened, launch starts a run in the
// foreground or the background, remote moves it to another machine, and render
// shows it.
package lanes

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"mvdan.cc/sh/v3/syntax"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/sys/sandbox"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

func init() { config.Register("lanes", func() Options { return nil }) }

// AutoContext asks for the context that the selected steps need.
const AutoContext = "auto"

// Default names the lane that runs every gate. A project has it if it declares no
// lane, or includes this one without declaring it.
const Default = "check"

const (
	// maxEntries bounds lanes and steps together: a run saves them all at each command.
	maxEntries = 2000
	// MaxCases bounds the queries, capabilities or printed commands of one step.
	MaxCases = 10000
)

// Options are the lanes section of the config, by name.
type Options map[string]Lane

// A Lane is a list of steps that run in one sandbox.
type Lane struct {
	// When tells people when to run the lane.
	When string `yaml:"when"`
	// Includes are lanes that must pass first, each in a sandbox of its own.
	Includes []string `yaml:"includes"`
	// Labels are what `run --label` selects by.
	Labels []string `yaml:"labels"`
	// Time is how long the lane takes. It is shown until a run has measured that.
	Time Limit `yaml:"time"`
	// Matrix has variables with their values. The lane runs once for each combination.
	Matrix Matrix `yaml:"matrix"`
	// Exclusive is true, or the name of a lock that the lane shares with others.
	Exclusive Exclusive `yaml:"exclusive"`
	// ReadOnly fails a step that changes the work tree.
	ReadOnly bool `yaml:"read-only"`

	Needs     Needs `yaml:"needs"`
	OptIn     bool  `yaml:"opt-in"`
	Advisory  bool  `yaml:"advisory"`
	KeepGoing bool  `yaml:"keep-going"`
	LocalOnly bool  `yaml:"local-only"`
	// RemoteExclude are paths that are neither sent to a remote nor deleted there.
	RemoteExclude []string `yaml:"remote-exclude"`

	// Dirs are variables that each get an empty directory in the sandbox.
	Dirs     []string           `yaml:"dirs"`
	Env      Env                `yaml:"env"`
	Keep     []string           `yaml:"keep"`
	Contexts map[string]Context `yaml:"contexts"`
	// Context is the one to use when the command line names none.
	Context string `yaml:"context"`

	StepTimeout Limit     `yaml:"step-timeout"`
	Steps       []Step    `yaml:"steps"`
	Cleanup     []Command `yaml:"cleanup"`
}

// Needs must all be met before a lane does anything.
type Needs struct {
	Programs  []string  `yaml:"programs"`
	Variables []string  `yaml:"variables"`
	Probes    []Command `yaml:"probes"`
}

// Validate refuses a probe whose failure would not count.
func (n Needs) Validate() error {
	if slices.ContainsFunc(n.Probes, func(c Command) bool { return c.Advisory != nil }) {
		return errors.New("a probe cannot be advisory, since it guards the steps: its lane can")
	}
	return nil
}

// A Context seeds a sandbox. It maps a place in the sandbox, ~/PATH or
// $NAME/PATH with a name from the lane's Dirs, to what is copied there.
type Context map[string]string

// A Limit is a time limit. The zero value stands for the default.
type Limit time.Duration

// UnmarshalYAML reads a time such as 90s.
func (l *Limit) UnmarshalYAML(n *yaml.Node) error {
	d, err := time.ParseDuration(n.Value)
	if err != nil || d <= 0 {
		return fmt.Errorf("want a time above zero, such as 90s or 2m, not %q", n.Value)
	}
	*l = Limit(d)
	return nil
}

// An Exclusive is the name of a lock, [Itself], or "" for a lane that excludes nothing.
type Exclusive string

// Itself is for a lane that excludes only its own other runs.
const Itself Exclusive = "(itself)"

// UnmarshalYAML reads true, false or a name.
func (e *Exclusive) UnmarshalYAML(n *yaml.Node) error {
	var own bool
	if n.Decode(&own) == nil {
		*e = map[bool]Exclusive{true: Itself}[own]
		return nil
	}
	if !plainName(n.Value) {
		return errors.New("want true, or the name of a lock in letters, digits, dots, dashes and underscores")
	}
	*e = Exclusive(n.Value)
	return nil
}

// Lock gives the name of the lock, or "".
func (e Exclusive) Lock() string { return strings.TrimPrefix(string(e), string(Itself)) }

// MarshalJSON gives the value as a config spells it.
func (e Exclusive) MarshalJSON() ([]byte, error) {
	if e.Lock() == "" {
		return json.Marshal(e == Itself)
	}
	return json.Marshal(e.Lock())
}

// plainName reports whether a name suits a file, and cannot be taken for a flag.
func plainName(name string) bool {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune("_.-", r)
	}
	return name != "" && name[0] != '.' && name[0] != '-' && utf8.RuneCountInString(name) <= 64 && !strings.ContainsFunc(name, odd)
}

// Names lists the lanes in order.
func (o Options) Names() []string { return slices.Sorted(maps.Keys(o)) }

// Validate checks what lanes say of each other.
func (o Options) Validate() error {
	entries := 0
	for _, name := range o.Names() {
		lane := o[name]
		entries += (1 + len(lane.Steps)) * lane.Matrix.size()
		switch {
		case entries > maxEntries:
			return fmt.Errorf("there are more than %d lanes and steps", maxEntries)
		case !plainName(name):
			return fmt.Errorf("%q cannot name a lane: use up to 64 letters, digits, dots, dashes and underscores", name)
		case len(lane.Steps)+len(lane.Includes) == 0:
			return fmt.Errorf("lane %s has no steps", name)
		case len(lane.Steps) == 0 && lane.hasStepKeys():
			return fmt.Errorf("lane %s has no steps of its own for its needs, cleanup, matrix or sandbox: move those to the lanes that it includes", name)
		}
		if err := o.checkIncludes(name); err != nil {
			return err
		}
	}
	return o.acyclic()
}

func (o Options) checkIncludes(name string) error {
	for _, other := range o[name].Includes {
		included, ok := o[other]
		if !ok && other != Default {
			return fmt.Errorf("%s includes the unknown lane %q%s", name, other, spelling.Hint(other, o.Names()))
		}
		if included.OptIn && !o[name].OptIn {
			return fmt.Errorf("%s includes %s, which is opt-in: make %[1]s opt-in too", name, other)
		}
	}
	return nil
}

// hasStepKeys reports whether the lane has a key that acts only on its own steps.
func (l Lane) hasStepKeys() bool {
	return l.ReadOnly || len(l.Needs.Programs)+len(l.Needs.Variables)+len(l.Needs.Probes)+len(l.Cleanup)+
		len(l.Dirs)+len(l.Env)+len(l.Keep)+len(l.Contexts)+len(l.Matrix) > 0
}

// Validate checks what the parts of a lane say of each other.
func (l Lane) Validate() error {
	errs := []error{variables(l.Dirs), variables(l.Needs.Variables), l.checkContextName(l.Context), l.checkLabels(), l.checkMatrix()}
	for _, entry := range l.Keep {
		errs = append(errs, sandbox.CheckKeep(entry))
	}

	for _, path := range l.RemoteExclude {
		if !filepath.IsLocal(path) {
			errs = append(errs, fmt.Errorf("remote-exclude: %q is not a path inside the project", path))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.Contexts)) {
		errs = append(errs, l.checkContext(name))
	}

	var dialogs []string
	for _, step := range l.Steps {
		errs = append(errs, l.checkContextName(step.Context))
		switch {
		case step.Dialog != nil && slices.Contains(dialogs, step.Name):
			errs = append(errs, fmt.Errorf("two dialogs are named %s", step.Name))
		case step.Dialog != nil:
			dialogs = append(dialogs, step.Name)
		case step.Transcript != "" && !slices.Contains(dialogs, step.Transcript):
			errs = append(errs, fmt.Errorf("transcript: no earlier dialog is named %q%s", step.Transcript, spelling.Hint(step.Transcript, dialogs)))
		}
	}
	return errors.Join(errs...)
}

func (l Lane) checkLabels() error {
	for _, label := range l.Labels {
		if !plainName(label) {
			return fmt.Errorf("%q cannot be a label: use up to 64 letters, digits, dots, dashes and underscores", label)
		}
	}
	return nil
}

// HasContext says why name is none of the lane's contexts.
func (l Lane) HasContext(name string) error {
	if _, ok := l.Contexts[name]; ok {
		return nil
	}
	return fmt.Errorf("unknown context %q%s", name, spelling.Hint(name, slices.Sorted(maps.Keys(l.Contexts))))
}

func (l Lane) checkContextName(context string) error {
	if context == "" {
		return nil
	}
	return l.HasContext(context)
}

func (l Lane) checkContext(name string) error {
	if name == AutoContext {
		return fmt.Errorf("a context cannot be named %s: --context %[1]s picks one", name)
	}
	for _, place := range slices.Sorted(maps.Keys(l.Contexts[name])) {
		top, rest, _ := strings.Cut(place, "/")
		dir, named := strings.CutPrefix(top, "$")
		if inside := top == "~" || named && slices.Contains(l.Dirs, dir); !inside || !filepath.IsLocal("./"+rest) {
			return fmt.Errorf("context %s: %q is not in the sandbox: write ~/PATH, or $NAME/PATH with a name from dirs", name, place)
		}
		if l.Contexts[name][place] == "" {
			return fmt.Errorf("context %s: nothing is named to copy to %s", name, place)
		}
	}
	return nil
}

func variables(names []string) error {
	for _, name := range names {
		if !syntax.ValidName(name) {
			return fmt.Errorf("%q is not the name of a variable", name)
		}
	}
	return nil
}
