// Package dialog runs a command on a pseudo-terminal and answers its questions.
package dialog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/lanes/capture"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

const (
	// pause is the silence after which a question is taken to be complete. A
	// program may still turn off echo, and drop what was typed, after it has asked.
	pause           = 50 * time.Millisecond
	defaultPatience = 5 * time.Second
	// linger is the time from the end of a dialog until its terminal is hung up.
	// Nothing else ends a daemon's hold on it.
	linger = 2 * time.Second
)

// A Session is one run of a dialog.
type Session struct {
	script   script
	patience time.Duration
	limitMiB int
	screen   screen
}

// New prepares a dialog whose raw transcript may have limitMiB.
func New(d *lanes.Dialog, limitMiB int) *Session {
	return &Session{script: script{left: slices.Clone(d.Answers)}, patience: cmp.Or(time.Duration(d.Patience), defaultPatience), limitMiB: limitMiB}
}

// Unasked gives a reason for each question that should have come, and did not.
func (s *Session) Unasked() []string { return s.script.unasked() }

// Run is c.Run on a terminal. The plain transcript goes to c.Stdout and to the
// file base.txt, and the raw one to base.raw. An unexpected question is an error.
func (s *Session) Run(parent context.Context, c shell.Command, base string) (int, error) {
	plain, err := os.Create(base + ".txt")
	if err != nil {
		return 0, fmt.Errorf("cannot start the dialog: %w", err)
	}
	defer plain.Close()
	raw, err := os.Create(base + ".raw")
	if err != nil {
		return 0, fmt.Errorf("cannot start the dialog: %w", err)
	}
	defer raw.Close()
	master, terminal, err := openTerminal()
	if err != nil {
		return 0, fmt.Errorf("cannot start the dialog: %w", err)
	}
	s.screen.out = io.MultiWriter(c.Stdout, plain)

	ctx, fail := context.WithCancelCause(parent)
	defer fail(nil)
	// Only once, so that the wait after Ctrl-C overlaps with that for the processes.
	hangUp := sync.OnceFunc(func() { _ = master.SetDeadline(time.Now().Add(linger)) })
	defer context.AfterFunc(ctx, hangUp)()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer master.Close()
		s.converse(master, io.MultiWriter(&s.screen, capture.Limited(raw, s.limitMiB)), fail)
	}()

	c.Stdin, c.Stdout, c.Stderr, c.Terminal = terminal, terminal, terminal, true
	status, err := c.Run(ctx)
	terminal.Close()
	hangUp()
	<-ended

	// The transcript gets its last line also after a failure, which is the better error.
	flushErr := s.screen.flush()
	if line, _ := lastLine(s.screen.fresh()); err != nil && errors.Is(err, context.Cause(parent)) && line != "" {
		return 0, fmt.Errorf("%w, at %q", err, line)
	}
	if err != nil {
		return 0, err
	}
	if err := context.Cause(ctx); err != nil {
		return status, err
	}
	return status, flushErr
}

// converse reads the terminal until it is closed, and types in the pauses.
func (s *Session) converse(master io.ReadWriter, transcript io.Writer, fail func(error)) {
	chunks := listen(master)
	var paused, impatient <-chan time.Time
	for {
		select {
		case chunk, open := <-chunks:
			if !open {
				return
			}
			if _, err := transcript.Write(chunk); err != nil {
				fail(err)
				transcript = io.Discard
			}
			paused, impatient = time.After(pause), nil
		case <-paused:
			if keys, ok := s.script.answer(s.screen.fresh()); ok {
				s.screen.forget()
				go func() { _, _ = io.WriteString(master, keys) }() // it may block, and fails only once the command is gone
			} else {
				impatient = time.After(s.patience)
			}
		case <-impatient:
			if err := s.script.unexpected(s.screen.fresh()); err != nil {
				fail(err)
			}
		}
	}
}

// listen hands on what the terminal is sent, until it is closed.
func listen(master io.Reader) <-chan []byte {
	chunks := make(chan []byte)
	go func() {
		defer close(chunks)
		for buffer := make([]byte, 32<<10); ; {
			n, err := master.Read(buffer)
			if err != nil {
				return
			}
			chunks <- slices.Clone(buffer[:n])
		}
	}()
	return chunks
}
