package shell

import (
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Check says why a line is not shell text, so that a config can be refused
// before anything runs.
func Check(line string) error {
	_, err := prepare(line, false)
	return err
}

// CheckArguments is Check for a line that will be given arguments.
func CheckArguments(line string) error {
	_, err := prepare(line, true)
	return err
}

// argumentUse matches $@, $1, ${1:-x} and the like.
var argumentUse = regexp.MustCompile(`\$\{?[@*1-9]`)

// UsesArguments reports whether a line says where its arguments go.
func UsesArguments(line string) bool {
	script, err := parse(line)
	if err != nil {
		return bashAccepts(line) && argumentUse.MatchString(line)
	}

	used := false
	syntax.Walk(script, func(n syntax.Node) bool {
		if p, ok := n.(*syntax.ParamExp); ok && strings.IndexAny(p.Param.Value, "@*123456789") == 0 {
			used = true
		}
		_, function := n.(*syntax.FuncDecl) // which has arguments of its own
		return !function
	})
	return used
}

// Quote makes one word of any text, for any POSIX shell.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func parse(line string) (*syntax.File, error) {
	script, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil, fmt.Errorf("not a shell command: %w", err)
	}
	return script, nil
}

// bashAccepts gives bash the last word on text that the parser refuses.
func bashAccepts(line string) bool {
	check := exec.Command(findBash(), "--norc", "-n")
	check.Stdin = strings.NewReader(line)
	said, err := check.CombinedOutput()
	return err == nil && len(said) == 0 // some mistakes get only a message
}

var errNoPlace = errors.New(`the command has no place for arguments: write "$@" where they belong`)

// prepare checks a line. If there are arguments that it does not use, prepare
// adds "$@" to its last command.
func prepare(line string, arguments bool) (string, error) {
	script, err := parse(line)
	switch {
	case err != nil && !bashAccepts(line):
		return "", err
	case err == nil && len(script.Stmts) == 0:
		return "", errors.New("the command is empty")
	case !arguments || UsesArguments(line):
		return line, nil
	case err != nil:
		return "", errNoPlace
	}

	last := script.Stmts[len(script.Stmts)-1].Cmd
	for chain, ok := last.(*syntax.BinaryCmd); ok; chain, ok = last.(*syntax.BinaryCmd) {
		last = chain.Y.Cmd
	}
	call, ok := last.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return "", errNoPlace
	}
	end := call.End().Offset()
	return line[:end] + ` "$@"` + line[end:], nil
}
