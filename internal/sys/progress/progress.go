// Package progress keeps one live status line on a terminal.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// A Line shows what a long run is doing. A nil Line shows nothing, so callers
// need not ask whether there is a terminal.
type Line struct {
	mu    sync.Mutex
	out   *os.File
	text  string
	shown bool
	stop  chan struct{}
}

// Terminal reports whether w is a terminal that understands escape sequences.
func Terminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && os.Getenv("TERM") != "dumb" && takesEscapes(f)
}

// Start begins a status line on w, or returns nil when w is no terminal.
func Start(w io.Writer) *Line {
	if !Terminal(w) {
		return nil
	}
	l := &Line{out: w.(*os.File), stop: make(chan struct{})}
	go func() {
		began := time.Now()
		tick := time.NewTicker(100 * time.Millisecond)
		defer tick.Stop()
		for {
			select {
			case <-l.stop:
				return
			case now := <-tick.C:
				l.draw(now.Sub(began))
			}
		}
	}()
	return l
}

// Set replaces the status. It is cheap: drawing happens ten times a second.
func (l *Line) Set(format string, args ...any) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text = fmt.Sprintf(format, args...)
}

// Above wraps w so that whole lines written to it do not run into the status.
func (l *Line) Above(w io.Writer) io.Writer {
	if l == nil {
		return w
	}
	return above{l, w}
}

type above struct {
	line *Line
	out  io.Writer
}

func (a above) Write(p []byte) (int, error) {
	a.line.mu.Lock()
	defer a.line.mu.Unlock()
	a.line.erase()
	return a.out.Write(p)
}

// Stop removes the status for good.
func (l *Line) Stop() {
	if l == nil {
		return
	}
	l.stop <- struct{}{} // once this is taken, nothing more is drawn
	l.mu.Lock()
	defer l.mu.Unlock()
	l.erase()
}

func (l *Line) draw(elapsed time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	text := []rune(fmt.Sprintf("%4.1fs  %s", elapsed.Seconds(), l.text))
	// A line that wraps could not be erased.
	if width, _, _ := term.GetSize(int(l.out.Fd())); width > 0 {
		text = text[:min(len(text), width-1)]
	}
	fmt.Fprintf(l.out, "\r\x1b[K%s", string(text))
	l.shown = true
}

func (l *Line) erase() {
	if l.shown {
		fmt.Fprint(l.out, "\r\x1b[K")
		l.shown = false
	}
}
