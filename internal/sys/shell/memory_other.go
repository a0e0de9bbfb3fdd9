//go:build !linux

package shell

func limitMemory(int, uint64) {}
