package shell

import "fmt"

// A Capped keeps a command's output in memory, and fails a write past its limit.
type Capped struct {
	// MiB is the limit.
	MiB  int
	data []byte
}

func (c *Capped) Write(p []byte) (int, error) {
	if len(c.data)+len(p) > c.MiB<<20 {
		return 0, fmt.Errorf("printed more than the limit of %d MiB: make it print less", c.MiB)
	}
	c.data = append(c.data, p...)
	return len(p), nil
}

// Bytes gives what was written.
func (c *Capped) Bytes() []byte { return c.data }

func (c *Capped) String() string { return string(c.data) }
