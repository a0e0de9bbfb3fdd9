package shell

import (
	"errors"
	"io"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Once a command has ended, only a daemon that escaped can still hold its pipes.
// What they contain is read, within these bounds, and the daemon is not awaited.
const (
	pipeCapacity = 1 << 20
	pipePatience = 200 * time.Millisecond
)

// streams are a command's outputs as files. All of its processes share them, so
// none has to be awaited for its output, and a writer is never called concurrently.
type streams struct {
	stdout, stderr io.Writer
	pipes          []*pipe
	copying        errgroup.Group
}

func openStreams(stdout, stderr io.Writer, fail func(error)) (*streams, error) {
	s := &streams{}
	var err error
	if s.stdout, err = s.file(stdout, fail); err != nil || equal(stdout, stderr) {
		s.stderr = s.stdout
		return s, err
	}
	s.stderr, err = s.file(stderr, fail)
	return s, err
}

// equal is false for writers that cannot be compared.
func equal(a, b io.Writer) bool {
	defer func() { _ = recover() }()
	return a == b
}

func (s *streams) file(w io.Writer, fail func(error)) (io.Writer, error) {
	if _, file := w.(*os.File); file {
		return w, nil
	}
	if w == nil {
		w = io.Discard
	}
	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p := &pipe{read: read, write: write}
	s.pipes = append(s.pipes, p)
	s.copying.Go(func() error {
		defer read.Close()
		_, err := io.Copy(w, p)
		if err != nil {
			fail(err)
		}
		return err
	})
	return write, nil
}

// close hands over what is still in the pipes, and gives a writer's error.
func (s *streams) close() error {
	for _, p := range s.pipes {
		p.write.Close()
		p.ended.Store(true)
		_ = p.read.SetReadDeadline(time.Now().Add(pipePatience)) // Windows has none, and no process escapes there
	}
	return s.copying.Wait()
}

type pipe struct {
	read, write *os.File
	ended       atomic.Bool
	late        int // bytes read after the end
}

func (p *pipe) Read(b []byte) (int, error) {
	ended := p.ended.Load()
	if ended {
		_ = p.read.SetReadDeadline(time.Now().Add(pipePatience))
	}
	n, err := p.read.Read(b)
	if ended {
		p.late += n
	}
	switch expired := errors.Is(err, os.ErrDeadlineExceeded); {
	case expired && !ended: // it was set while this read was under way: look once more
		return n, nil
	case expired || p.late > pipeCapacity:
		return n, io.EOF
	}
	return n, err
}
