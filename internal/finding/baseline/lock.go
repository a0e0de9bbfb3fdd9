package baseline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// staleLock is far longer than it takes to rewrite a baseline.
const staleLock = 30 * time.Second

// lock waits until no other run is rewriting the baseline at path. As in git, the
// lock is a file beside it, which also works between users, containers and hosts.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	name := path + ".lock"
	for ctx.Err() == nil {
		if info, err := os.Lstat(name); err == nil && time.Since(info.ModTime()).Abs() > staleLock {
			return nil, fmt.Errorf("%s was left by a run that crashed: delete it", name)
		}

		file, err := os.OpenFile(name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
		if err == nil {
			file.Close()
			return func() { os.Remove(name) }, nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, fmt.Errorf("cannot write %s: %w", path, err)
		}

		time.Sleep(10 * time.Millisecond)
	}
	return nil, ctx.Err()
}
