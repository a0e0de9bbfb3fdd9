package shell

import "strings"

// CheckArguments is Check for a line that will be given arguments.
func CheckArguments(line string) error {
	_, err := parse(line, true)
	return err
}

// UsesArguments reports whether a line says where its arguments go.
func UsesArguments(line string) bool {
	script, err := parse(line, false)
	return err == nil && usesArguments(script)
}

// Quote makes one word of any text, for this package and for any POSIX shell.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
