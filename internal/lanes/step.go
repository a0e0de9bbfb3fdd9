package lanes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

// A Command is shell text with its limits, and what must be true of its outcome.
type Command struct {
	Name    string `yaml:"name"`
	Run     string `yaml:"run"`
	Dir     string `yaml:"dir"`
	Env     Env    `yaml:"env"`
	Timeout Limit  `yaml:"timeout"`
	// MaxOutputMiB stops a command that would fill the disk with its log.
	MaxOutputMiB int     `yaml:"max-output-mib" check:"min=1"`
	Assert       *Assert `yaml:"assert"`
	// Advisory is nil for the default, which depends on the kind of step.
	Advisory *bool `yaml:"advisory"`
	// Builtin, if set, does in this process what Run only describes.
	Builtin func(context.Context, shell.Command) (status int, err error) `yaml:"-" json:"-"`
}

// Title is the command's name, or else its first line.
func (c Command) Title() string {
	line, _, more := strings.Cut(strings.TrimSpace(c.Run), "\n")
	if more {
		line += " ..."
	}
	return cmp.Or(c.Name, line)
}

// Validate checks the shell text.
func (c Command) Validate() error { return shell.Check(c.Run) }

// A Step is a command, or one of the kinds that are built on commands.
type Step struct {
	Command `yaml:",inline"`
	// Skip is the reason for which the step is not run.
	Skip    string `yaml:"skip"`
	Context string `yaml:"context"`

	Dialog *Dialog `yaml:"dialog"`
	// Transcript names an earlier dialog, whose transcript stands for this step's
	// stdout. With Commands, what that finds in the transcript is run instead.
	Transcript  string       `yaml:"transcript"`
	Commands    string       `yaml:"commands" check:"regexp"`
	Conformance *Conformance `yaml:"conformance"`
	Ranking     *Ranking     `yaml:"ranking"`
}

// Kind is "run", or the key that makes the step a special one.
func (s Step) Kind() string { return append(s.kinds(), "run")[0] }

func (s Step) kinds() []string {
	is := map[string]bool{"dialog": s.Dialog != nil, "transcript": s.Transcript != "", "conformance": s.Conformance != nil, "ranking": s.Ranking != nil}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(is)), func(kind string) bool { return !is[kind] })
}

// Title is the step's name, its text, or else what it reads.
func (s Step) Title() string {
	source := s.Transcript
	if s.Conformance != nil {
		source = s.Conformance.Manifest
	}
	return cmp.Or(s.Command.Title(), s.Kind()+" "+source)
}

// Validate checks that the step's keys make one kind of step.
func (s Step) Validate() error {
	switch kinds := s.kinds(); {
	case len(kinds) > 1:
		return fmt.Errorf("a step cannot be both %s and %s", kinds[0], kinds[1])
	case slices.Contains([]string{"false", "no", "off"}, strings.ToLower(s.Skip)):
		return fmt.Errorf("skip is a reason, so %q would skip the step: leave it out", s.Skip)
	case s.Transcript != "":
		return s.checkTranscript()
	case s.Commands != "":
		return errors.New("commands needs transcript, the name of a dialog")
	case s.Dialog != nil && !plainName(s.Name):
		return errors.New("a dialog needs a name of letters, digits, dots, dashes and underscores: it names the transcript's files")
	case s.Dialog != nil && s.Assert != nil && len(s.Assert.StderrContains)+len(s.Assert.StderrMatches) > 0:
		return errors.New("a terminal has one output: assert on stdout")
	case s.Conformance != nil && s.Conformance.Manifest != "":
		if s.Run != "" || s.Assert != nil {
			return errors.New("the manifest is either a file, or what run prints: leave out manifest, or run and assert")
		}
		return nil
	case s.Ranking != nil:
		return shell.CheckArguments(s.Run)
	}
	return s.Command.Validate()
}

func (s Step) checkTranscript() error {
	switch {
	case s.Run != "":
		return errors.New("a transcript step has no run: use commands, or read the file in $QUALITYGATE_RESULTS")
	case s.Commands == "" && s.Assert == nil:
		return errors.New("a transcript step needs assert or commands")
	case s.Commands != "" && regexp.MustCompile(s.Commands).NumSubexp() != 1:
		return errors.New("commands needs exactly one group in parentheses, around the command")
	}
	return nil
}

// A Dialog answers the questions that a command asks on a terminal.
type Dialog struct {
	Answers []Answer `yaml:"answers"`
	// Patience is how long a question that has no answer may stand.
	Patience Limit `yaml:"patience"`
}

// An Answer is typed, once, when the output ends in its question.
type Answer struct {
	Ask      string `yaml:"ask" check:"regexp"`
	Answer   string `yaml:"answer"`
	Optional bool   `yaml:"optional"`
}

// Validate refuses a question that any output would match.
func (a Answer) Validate() error {
	if regexp.MustCompile(a.Ask).MatchString("") {
		return fmt.Errorf("ask: %q matches the empty text, so it tells no question from another", a.Ask)
	}
	return nil
}

// A Conformance runs the cases of the capabilities that a manifest declares.
type Conformance struct {
	// Manifest is a JSON file. Without it, the step's command prints the manifest.
	Manifest string `yaml:"manifest"`
	// Capabilities is their JSON path in the manifest.
	Capabilities string    `yaml:"capabilities"`
	Cases        []Case    `yaml:"cases"`
	Cleanup      []Command `yaml:"cleanup"`
}

// A Case proves one capability.
type Case struct {
	Command    `yaml:",inline"`
	Capability string    `yaml:"capability"`
	Cleanup    []Command `yaml:"cleanup"`
}

// Validate checks that the case has a capability and a command.
func (c Case) Validate() error {
	if c.Capability == "" {
		return errors.New("a case needs a capability")
	}
	return c.Command.Validate()
}

// A Ranking scores a search command against golden queries.
type Ranking struct {
	Queries string `yaml:"queries"`
	// IDs is the JSON path of the ids in the output. Without it, each line is one.
	IDs string `yaml:"ids"`
	// Min is the least score of a query that names none.
	Min *float64 `yaml:"min-ndcg-at-5" check:"min=0"`
}

// Validate checks that there are queries, and that a score could pass.
func (r Ranking) Validate() error {
	switch {
	case r.Queries == "":
		return errors.New("a ranking needs queries, the file of golden queries")
	case r.Min != nil && *r.Min > 1:
		return fmt.Errorf("min-ndcg-at-5 is %v, and no score is above 1", *r.Min)
	}
	return nil
}

// Env has variables whose values may refer to others, as in a here-document.
type Env map[string]string

// Validate checks the names, and the syntax of the values.
func (e Env) Validate() error {
	names := slices.Sorted(maps.Keys(e))
	for _, name := range names {
		if _, err := syntax.NewParser().Document(strings.NewReader(e[name])); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return variables(names)
}

// Over gives env with e's variables added. Their values see only env.
func (e Env) Over(env []string) ([]string, error) {
	if len(e) == 0 {
		return slices.Clip(env), nil
	}

	outer := &expand.Config{Env: expand.ListEnviron(env...)}
	env = slices.Clone(env)
	for _, name := range slices.Sorted(maps.Keys(e)) {
		word, _ := syntax.NewParser().Document(strings.NewReader(e[name])) // Validate has parsed it
		value, err := expand.Document(outer, word)
		if err != nil {
			return nil, fmt.Errorf("env: %s: %w", name, err)
		}
		env = append(env, name+"="+value)
	}
	return env, nil
}
