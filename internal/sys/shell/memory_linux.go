package shell

import "golang.org/x/sys/unix"

// limitMemory caps the data of a process and of those that it starts. The address space
// would not do, since Go reserves far more of that than it uses.
func limitMemory(pid int, bytes uint64) {
	if bytes > 0 {
		_ = unix.Prlimit(pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: bytes, Max: bytes}, nil) // the process has ended, or has a lower cap
	}
}
