package launch

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/qualitygate/qualitygate/internal/lanes/record"
)

// A logWriter keeps its error for the end of the run. A full disk must not kill
// the cleanup that would free it.
type logWriter struct {
	file    *os.File
	watcher io.Writer
	err     error
}

func openLog(store *record.Store, id string, watcher io.Writer) (*logWriter, error) {
	file, err := os.OpenFile(store.LogPath(id), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	return &logWriter{file: file, watcher: watcher}, err
}

func (l *logWriter) close() { l.file.Close() }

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

	start, err := tailOffset(log, lines)
	if err != nil {
		return err
	}
	rest := io.NewSectionReader(log, start, math.MaxInt64)

	for {
		run, err := store.Load(id) // before the copy, which then misses nothing
		if err != nil {
			return err
		}
		if _, err := io.Copy(w, rest); err != nil {
			return err
		}
		if !stream || run.State != record.Running {
			return nil
		}
		if err := pause(ctx); err != nil {
			return err
		}
	}
}

// tailOffset finds the beginning of the last lines, reading backwards.
func tailOffset(f *os.File, lines int) (int64, error) {
	if lines < 0 {
		return 0, nil
	}
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return 0, err
	}
	if lines == 0 {
		return size, nil
	}

	block := make([]byte, 64<<10)
	for end := size - 1; end > 0; end -= int64(len(block)) { // the last byte begins no line
		block = block[:min(end, int64(len(block)))]
		start := end - int64(len(block))
		if _, err := f.ReadAt(block, start); err != nil {
			return 0, err
		}

		for i, b := range slices.Backward(block) {
			if b != '\n' {
				continue
			}
			if lines--; lines == 0 {
				return start + int64(i) + 1, nil
			}
		}
	}
	return 0, nil
}
