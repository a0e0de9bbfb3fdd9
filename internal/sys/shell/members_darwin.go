package shell

import "golang.org/x/sys/unix"

// zombie is SZOMB of sys/proc.h.
const zombie = 5

// members lists the processes of a group that still run.
func members(group int) (pids []int) {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.pgrp", group) // without it, processes get no time to stop
	for _, p := range all {
		if p.Proc.P_stat != zombie {
			pids = append(pids, int(p.Proc.P_pid))
		}
	}
	return pids
}
