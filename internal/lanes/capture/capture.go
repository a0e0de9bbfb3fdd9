// Package capture takes in what a command prints, in bounded memory, and checks it.
package capture

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/sys/gotest"
)

const (
	// tailSize is how much of a failed command's output is in its record.
	tailSize = 16 << 10
	// maxData is the size of the largest output that is read as data.
	maxData = 16 << 20
	// maxLine is how much of a line is searched for go test's results.
	maxLine = 4 << 10
)

// An Output is all that one command prints.
type Output struct {
	// Stdout and Stderr are the command's.
	Stdout, Stderr *stream
	// Tests is what the output says of runs of go test.
	Tests gotest.Parser

	mu          sync.Mutex
	log         record.Log
	size, limit int64
	tail        []byte
	files       []*os.File // stdout and stderr, if they are kept
}

// New makes an output that goes to log, and fails beyond limitMiB.
func New(log record.Log, limitMiB int) *Output {
	o := &Output{log: log, limit: int64(min(limitMiB, 1<<30)) << 20}
	o.Stdout, o.Stderr = &stream{output: o, name: record.Stdout}, &stream{output: o, name: record.Stderr}
	return o
}

// Limited gives a writer to w that fails beyond limitMiB, as an output does.
func Limited(w io.Writer, limitMiB int) io.Writer {
	o := New(record.Discard, limitMiB)
	o.Stdout.file = w
	return o.Stdout
}

// Keep also puts stdout and stderr in a directory until Close, for Check and Data.
func (o *Output) Keep(dir string) error {
	for _, s := range []*stream{o.Stdout, o.Stderr} {
		f, err := os.CreateTemp(dir, "output-")
		if err != nil {
			return fmt.Errorf("cannot keep the output: %w", err)
		}
		o.files, s.file = append(o.files, f), f
	}
	return nil
}

type stream struct {
	output *Output
	name   record.Stream
	file   io.Writer
	// line is the beginning of a line that has yet to end.
	line []byte
}

func (s *stream) Write(p []byte) (int, error) {
	o := s.output
	o.mu.Lock()
	defer o.mu.Unlock()

	if o.size+int64(len(p)) > o.limit {
		return 0, fmt.Errorf("it printed more than %d MiB, the limit that max-output-mib sets", o.limit>>20)
	}
	o.size += int64(len(p))

	o.tail = append(o.tail, p[max(0, len(p)-tailSize):]...)
	o.tail = append(o.tail[:0], o.tail[max(0, len(o.tail)-tailSize):]...)
	s.readLines(p)

	if s.file != nil {
		if n, err := s.file.Write(p); err != nil {
			return n, err
		}
	}
	o.log(s.name, p)
	return len(p), nil
}

// readLines hands whole lines to the parser, which both streams share.
func (s *stream) readLines(p []byte) {
	for part := range bytes.Lines(p) {
		s.line = append(s.line, part[:min(len(part), maxLine-len(s.line))]...)
		if part[len(part)-1] == '\n' {
			s.output.Tests.Line(s.line)
			s.line = s.line[:0]
		}
	}
}

// Tail gives the last lines of the output, and the number of bytes before them.
func (o *Output) Tail() (text string, omitted int64) {
	text = string(o.tail)
	if _, whole, _ := strings.Cut(text, "\n"); o.size > tailSize && whole != "" {
		text = whole
	}
	return text, o.size - int64(len(text))
}

// Data gives all of stdout.
func (o *Output) Data() ([]byte, error) {
	data, err := readData(o.read(0))
	if err != nil {
		return nil, fmt.Errorf("stdout: %w", err)
	}
	return data, nil
}

// readData reads text that is to be parsed, as its byte order mark says.
func readData(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxData+1))
	if len(data) > maxData {
		return nil, errors.New("more than 16 MiB, the most that is read as data")
	}
	return data, err
}

// ReadFile is Data for a file. Its errors leave the naming to the caller.
func ReadFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer f.Close()
	return readData(f)
}

func (o *Output) read(file int) io.Reader { return io.NewSectionReader(o.files[file], 0, o.limit) }

// Close removes the files.
func (o *Output) Close() {
	for _, f := range o.files {
		f.Close()
		os.Remove(f.Name())
	}
}
