package record

// A Stream is a part of what a run prints.
type Stream string

// The streams. Merged has both others, and the lines that announce each command.
const (
	Merged Stream = ""
	Stdout Stream = "stdout"
	Stderr Stream = "stderr"
)

// A Log takes all that a run prints. It cannot fail, which would end a cleanup.
type Log func(Stream, []byte)

// Discard is the Log that keeps nothing.
func Discard(Stream, []byte) {}

// Write adds text that is of no command.
func (l Log) Write(p []byte) (int, error) {
	l(Merged, p)
	return len(p), nil
}
