package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"

	"github.com/qualitygate/qualitygate/internal/lanes/record"
)

// A logWriter keeps its error for the end of the run. A full disk must not kill
// the cleanup that would free it.
type logWriter struct {
	files   map[record.Stream]*os.File
	watcher io.Writer
	err     error
}

func openLog(store *record.Store, id string, watcher io.Writer) (*logWriter, error) {
	l := &logWriter{files: map[record.Stream]*os.File{}, watcher: watcher}
	for _, stream := range []record.Stream{record.Merged, record.Stdout, record.Stderr} {
		file, err := os.OpenFile(store.LogPath(id, stream), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			l.close()
			return nil, err
		}
		l.files[stream] = file
	}
	return l, nil
}

func (l *logWriter) close() {
	for _, file := range l.files {
		file.Close()
	}
}

func (l *logWriter) write(stream record.Stream, p []byte) {
	for _, to := range slices.Compact([]record.Stream{record.Merged, stream}) {
		if _, err := l.files[to].Write(p); err != nil {
			l.err = fmt.Errorf("the log is incomplete: %w", err)
		}
	}
	_, _ = l.watcher.Write(p)
}

// A View says which part of a run's log is wanted.
type View struct {
	Stream record.Stream
	// Tail is how many of the last lines. A negative number means all.
	Tail int
	// Follow goes on until the run has ended.
	Follow bool
}

// Logs copies a run's log to w.
func Logs(ctx context.Context, store *record.Store, id string, view View, w io.Writer) error {
	log, err := os.Open(store.LogPath(id, view.Stream))
	if errors.Is(err, fs.ErrNotExist) && view.Stream != record.Merged {
		return fmt.Errorf("run %s has only its merged log, as an earlier qualitygate made it: leave out --%s", id, view.Stream)
	}
	if err != nil {
		return err
	}
	defer log.Close()

	start, err := tailOffset(log, view.Tail)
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
		if !view.Follow || run.State != record.Running {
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
