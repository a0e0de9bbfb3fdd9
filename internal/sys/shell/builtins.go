package shell

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/interp"
)

// mendBuiltins steps in where one of the interpreter's commands is not bash's.
func mendBuiltins(ctx context.Context, args []string) ([]string, error) {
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
