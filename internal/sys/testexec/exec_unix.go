//go:build unix

package testexec

import "syscall"

// become replaces this process, so that the signals of go test reach the tests.
func become(args, env []string) error { return syscall.Exec(args[0], args, env) }
