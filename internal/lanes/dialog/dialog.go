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
	"time"

	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/lanes/capture"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

const (
	// settle is the silence after which a question is taken to be complete. A
	// program may still turn off echo, and drop what was typed, after it has asked.
	settle          = 50 * time.Millisecond
	defaultPatience = 5 * time.Second
	// linger is the time from the end of a dialog until its terminal is hung up.
	// Nothing else ends a daemon's hold on it, or a read by the interpreter itself.
	linger = 2 * time.Second
)

// A Talk is one run of a dialog.
type Talk struct {
	script   script
	patience time.Duration
	limitMiB int
	screen   screen
}

// New prepares a dialog whose raw transcript may have limitMiB.
func New(d *lanes.Dialog, limitMiB int) *Talk {
	return &Talk{script: script{left: slices.Clone(d.Answers)}, patience: cmp.Or(time.Duration(d.Patience), defaultPatience), limitMiB: limitMiB}
}

// Unasked gives a reason for each question that should have come, and did not.
func (t *Talk) Unasked() []string { return t.script.unasked() }

// Run is c.Run on a terminal. The plain transcript goes to c.Stdout and to the
// file base.txt, and the raw one to base.raw. An unexpected question is an error.
func (t *Talk) Run(parent context.Context, c shell.Command, base string) (int, error) {
	plain, err1 := os.Create(base + ".txt")
	raw, err2 := os.Create(base + ".raw")
	keyboard, terminal, err3 := openTerminal()
	defer func() {
		for _, f := range []*os.File{plain, raw, keyboard, terminal} {
			f.Close() // which does nothing to nil
		}
	}()
	if err := cmp.Or(err1, err2, err3); err != nil {
		return 0, fmt.Errorf("cannot start the dialog: %w", err)
	}
	t.screen.out = io.MultiWriter(c.Stdout, plain)

	ctx, fail := context.WithCancelCause(parent)
	defer fail(nil)
	hangUp := func() { _ = keyboard.SetDeadline(time.Now().Add(linger)) }
	defer context.AfterFunc(ctx, hangUp)()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer keyboard.Close()
		t.converse(keyboard, io.MultiWriter(&t.screen, capture.New(raw, t.limitMiB).Stdout), fail)
	}()
	c.Stdin, c.Stdout, c.Stderr, c.Terminal = terminal, terminal, terminal, true
	status, err := c.Run(ctx)
	terminal.Close()
	hangUp()
	<-ended
	if line, _ := lastLine(t.screen.fresh()); err != nil && errors.Is(err, context.Cause(parent)) && line != "" {
		err = fmt.Errorf("%w, at %q", err, line)
	}
	return status, cmp.Or(err, context.Cause(ctx), t.screen.flush())
}

// converse reads the terminal until it is closed, and types in the pauses.
func (t *Talk) converse(keyboard io.ReadWriter, transcript io.Writer, fail func(error)) {
	chunks := listen(keyboard)
	var settled, tired <-chan time.Time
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
			settled, tired = time.After(settle), nil
		case <-settled:
			if keys, ok := t.script.answer(t.screen.fresh()); ok {
				t.screen.forget()
				go io.WriteString(keyboard, keys) //nolint:errcheck // it may block, and fails only once the command is gone
			} else {
				tired = time.After(t.patience)
			}
		case <-tired:
			if err := t.script.unexpected(t.screen.fresh()); err != nil {
				fail(err)
			}
		}
	}
}

// listen hands on what the terminal is sent, until it is closed.
func listen(keyboard io.Reader) <-chan []byte {
	chunks := make(chan []byte)
	go func() {
		defer close(chunks)
		for buffer := make([]byte, 32<<10); ; {
			n, err := keyboard.Read(buffer)
			if err != nil {
				return
			}
			chunks <- slices.Clone(buffer[:n])
		}
	}()
	return chunks
}
