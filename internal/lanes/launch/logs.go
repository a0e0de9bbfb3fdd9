package launch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/qualitygate/qualitygate/internal/lanes/record"
)

// A logWriter keeps its error for the end of the run. A full disk must not kill
// the cleanup that would free it.
type logWriter struct {
	file, watcher io.Writer
	err           error
}

func (l *logWriter) Write(p []byte) (int, error) {
	if _, err := l.file.Write(p); err != nil {
		l.err = fmt.Errorf("the log is incomplete: %w", err)
	}
	_, _ = l.watcher.Write(p)
	return len(p), nil
}

// Logs copies a run's log to w: its last lines, or all if lines is negative. To
// stream is to go on until the run has ended.
func Logs(ctx context.Context, store *record.Store, id string, lines int, stream bool, w io.Writer) error {
	log, err := os.Open(store.LogPath(id))
	if err != nil {
		return err
	}
	defer log.Close()
	if lines >= 0 {
		if err := seekTail(log, lines); err != nil {
			return err
		}
	}
	interrupted := wait(ctx, func() bool {
		run, unreadable := store.Load(id) // before the copy, which then misses nothing
		_, err = io.Copy(w, log)
		err = cmp.Or(err, unreadable)
		return err != nil || !stream || run.State != record.Running
	})
	return cmp.Or(err, interrupted)
}

// seekTail moves to the beginning of the last lines, reading backwards.
func seekTail(f *os.File, lines int) error {
	size, err := f.Seek(0, io.SeekEnd)
	if lines == 0 {
		return err
	}
	block := make([]byte, 64<<10)
	for end := size - 1; err == nil && end > 0; end -= int64(len(block)) { // the last byte begins no line
		block = block[:min(end, int64(len(block)))]
		start := end - int64(len(block))
		var n int
		n, err = f.ReadAt(block, start)
		for i, b := range slices.Backward(block[:n]) {
			if b != '\n' {
				continue
			}
			if lines--; lines == 0 {
				_, err := f.Seek(start+int64(i)+1, io.SeekStart)
				return err
			}
		}
	}
	_, unmoved := f.Seek(0, io.SeekStart)
	return cmp.Or(err, unmoved)
}
