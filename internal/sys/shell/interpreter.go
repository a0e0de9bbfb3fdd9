package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
)

const noBash = "bash was not found, so shell text is run by a built-in interpreter, which can pass what bash would fail: install bash (on Windows, Git for Windows)"

var warned atomic.Bool

// Warning gives the warning of a machine without bash, and otherwise "". It is for
// a caller that has a report to put it in: Run then does not print it on stderr.
func Warning() string {
	if findBash() != "" {
		return ""
	}
	warned.Store(true)
	return noBash
}

// interpret runs c.Line in this process.
func (c Command) interpret(ctx context.Context, t *tree) error {
	if !warned.Swap(true) {
		fmt.Fprintln(os.Stderr, "warning: "+noBash)
	}

	script, err := parse(c.Line)
	if err != nil {
		return err
	}
	runner, err := interp.New(
		interp.Dir(c.Dir), interp.Env(expand.ListEnviron(c.Env...)), interp.StdIO(c.Stdin, c.Stdout, c.Stderr),
		interp.Params(append([]string{"-e", "-o", "pipefail", "--"}, c.Args...)...), interp.CallHandler(fixBuiltins),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return t.exec }))
	if err != nil {
		return err
	}
	return runner.Run(ctx, script)
}

// exec runs a program for the interpreter, which fails as a shell does if it cannot.
func (t *tree) exec(ctx context.Context, args []string) error {
	hc := interp.HandlerCtx(ctx)
	err := t.run(ctx, hc, args)
	if _, exited := errors.AsType[interp.ExitStatus](err); exited || err == nil {
		return err
	}

	fmt.Fprintln(hc.Stderr, err)
	return interp.ExitStatus(127)
}

// fixBuiltins steps in where one of the interpreter's commands is not bash's.
func fixBuiltins(ctx context.Context, args []string) ([]string, error) {
	hc := interp.HandlerCtx(ctx)
	switch args[0] {
	case "kill": // for which it has only a name
		path, _ := interp.LookPathDir(hc.Dir, hc.Env, "kill")
		args[0] = cmp.Or(path, "kill")
	case "test", "[": // which takes any text for 0, so that [ "$failures" -eq 0 ] would hold for none
		if word, found := notANumber(args); found {
			fmt.Fprintf(hc.Stderr, "%s: %q is not a whole number\n", args[0], word)
			return []string{"false"}, nil
		}
	}
	return args, nil
}

// notANumber finds what a call of test compares as a number, and is none.
func notANumber(args []string) (word string, found bool) {
	for i := 2; i+1 < len(args); i++ {
		isText := slices.Contains([]string{"=", "==", "!="}, args[i-1])
		if isText || !slices.Contains([]string{"-eq", "-ne", "-lt", "-le", "-gt", "-ge"}, args[i]) {
			continue
		}
		for _, word := range []string{args[i-1], args[i+1]} {
			if _, err := strconv.ParseInt(strings.TrimSpace(word), 10, 64); err != nil {
				return word, true
			}
		}
	}
	return "", false
}
