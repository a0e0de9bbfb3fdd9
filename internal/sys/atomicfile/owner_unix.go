//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// takeOwner gives temp the owner and group of old, and reports whether temp can
// then be renamed over old without a loss.
func takeOwner(temp string, old fs.FileInfo) bool {
	stat := old.Sys().(*syscall.Stat_t)
	if stat.Nlink > 1 {
		return false
	}
	return os.Chown(temp, int(stat.Uid), int(stat.Gid)) == nil
}
