//go:build unix && !linux && !darwin

package shell

// members cannot list a group here, so only our own children get time to stop.
func members(int) []int { return nil }
