package shell

import (
	"errors"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Check says why a line is not shell text, so that a config can be refused
// before anything runs.
func Check(line string) error {
	_, err := parse(line, false)
	return err
}

// parse reads a line. With arguments, it sees to it that they are used.
func parse(line string, arguments bool) (*syntax.File, error) {
	script, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	switch {
	case err != nil:
		return nil, fmt.Errorf("not a shell command: %w", err)
	case len(script.Stmts) == 0:
		return nil, errors.New("the command is empty")
	case !arguments || usesArguments(script):
		return script, nil
	}
	last := script.Stmts[len(script.Stmts)-1].Cmd
	for chain, ok := last.(*syntax.BinaryCmd); ok; chain, ok = last.(*syntax.BinaryCmd) {
		last = chain.Y.Cmd
	}
	call, ok := last.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return nil, errors.New(`the command has no place for arguments: write "$@" where they belong`)
	}
	all := &syntax.ParamExp{Short: true, Param: &syntax.Lit{Value: "@"}}
	call.Args = append(call.Args, &syntax.Word{Parts: []syntax.WordPart{&syntax.DblQuoted{Parts: []syntax.WordPart{all}}}})
	return script, nil
}

func usesArguments(script *syntax.File) bool {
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
