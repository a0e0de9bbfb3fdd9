package shell

import (
	"bytes"
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sync/errgroup"
)

// streams are a command's outputs as files. All of its processes share them, so
// none has to be awaited for its output, and a writer is never called concurrently.
type streams struct {
	stdout, stderr io.Writer
	pipes          []pipe
	copying        errgroup.Group
}

func openStreams(stdout, stderr io.Writer, fail func(error)) (_ *streams, err error) {
	s := &streams{}
	if s.stdout, err = s.file(stdout, fail); err != nil {
		return nil, err
	}
	if equal(stdout, stderr) {
		s.stderr = s.stdout
		return s, nil
	}

	if s.stderr, err = s.file(stderr, fail); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

// equal is false for writers that cannot be compared.
func equal(a, b io.Writer) bool {
	defer func() { _ = recover() }()
	return a == b
}

func (s *streams) file(w io.Writer, fail func(error)) (io.Writer, error) {
	if f, ok := w.(*os.File); ok && isPipeOrDevice(f) {
		return f, nil
	}
	if w == nil {
		w = io.Discard
	}

	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p := pipe{read, write}
	s.pipes = append(s.pipes, p)

	s.copying.Go(func() error {
		err := p.copyTo(w)
		if err != nil {
			fail(err)
		}
		return err
	})
	return write, nil
}

// isPipeOrDevice is false for a file that `>/dev/stderr` would open anew, and truncate.
func isPipeOrDevice(f *os.File) bool {
	info, err := f.Stat()
	return err == nil && !info.Mode().IsRegular()
}

// lastWords is how long a process may go on writing after its command has ended.
const lastWords = 250 * time.Millisecond

// awaitWriters gives a moment to what bash does not wait for, such as the tee in
// `exec > >(tee log)`. It returns at once if no process holds the pipes.
func (s *streams) awaitWriters() {
	for _, p := range s.pipes {
		p.write.Close()
	}

	copied := make(chan struct{})
	go func() {
		_ = s.copying.Wait() // close gives the error
		close(copied)
	}()
	select {
	case <-copied:
	case <-time.After(lastWords):
	}
}

// close hands over what is still in the pipes, and gives a writer's error.
func (s *streams) close() error {
	for _, p := range s.pipes {
		_ = p.read.SetReadDeadline(time.Unix(1, 0)) // Windows has none, and no process escapes there
		p.write.Close()
	}
	return s.copying.Wait()
}

type pipe struct{ read, write *os.File }

// copyTo copies until the command has ended, and then what the pipe holds at that
// moment. Only a daemon that escaped can write more, and it is not awaited.
func (p pipe) copyTo(w io.Writer) error {
	defer p.read.Close()
	_, err := io.Copy(w, p.read)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		_, err = bytes.NewReader(pending(p.read)).WriteTo(w)
	}
	return err
}
