package shell

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"syscall"
)

// members lists the processes of a group that still run. Zombies are left out:
// in a container, nothing may ever collect them.
func members(group int) (pids []int) {
	entries, _ := os.ReadDir("/proc") // without it, processes get no time to stop
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if pgid, _ := syscall.Getpgid(pid); pgid != group { // -1 for one that is gone
			continue
		}

		// The state follows the name, which is in parentheses.
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if !bytes.Contains(stat, []byte(") Z ")) {
			pids = append(pids, pid)
		}
	}
	return pids
}
