package shell

import (
	"io"
	"os"
	"time"
)

// pending gives what a pipe holds. Its writers have ended with their job.
func pending(pipe *os.File) []byte {
	_ = pipe.SetReadDeadline(time.Time{})
	held, _ := io.ReadAll(pipe)
	return held
}
