//go:build !unix

package atomicfile

import "io/fs"

// takeOwner has nothing to do where a new file inherits the rights of its directory.
func takeOwner(string, fs.FileInfo) bool { return true }
