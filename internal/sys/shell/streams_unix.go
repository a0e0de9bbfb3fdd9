//go:build unix

package shell

import (
	"os"
	"syscall"
)

// pipeCapacity is the most that Linux lets a program give a pipe. Others allow less.
const pipeCapacity = 1 << 20

// pending gives what a pipe holds, without waiting for more.
func pending(pipe *os.File) []byte {
	held, n := make([]byte, pipeCapacity), 0
	raw, _ := pipe.SyscallConn() // it is open
	_ = raw.Control(func(fd uintptr) {
		n, _ = syscall.Read(int(fd), held) // it does not block, and fails if there is nothing
	})
	return held[:max(n, 0)]
}
