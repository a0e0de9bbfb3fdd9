package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/qualitygate/qualitygate/internal/lanes/plan"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/lanes/runner"
)

// A Client is a connection to a host that is locked for one run.
type Client struct {
	host *host
	tree tree
	// places has the host's directories.
	places reply

	messages *os.File
	sending  sync.Mutex
	replies  *json.Decoder
	hangUp   func()
}

// Open plans a run, outlines it, connects to its host and takes the lock there.
func Open(ctx context.Context, project *plan.Project, run *record.Run) (*Client, error) {
	c := &Client{tree: tree{remove: func() {}}, hangUp: func() {}}
	if err := c.open(ctx, project, run); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Client) open(ctx context.Context, project *plan.Project, run *record.Run) (err error) {
	req := run.Request
	if err := c.tree.open(ctx, project, req); err != nil {
		return err
	}
	if err := c.tree.plan.Begin(ctx, run); err != nil {
		return err
	}

	if c.host, err = newHost(req.Remote); err != nil {
		return err
	}
	base, program, err := c.host.prepare(ctx, req.RemoteDir, req.RemoteBinary)
	if err != nil {
		return err
	}

	// Once the server has answered, Ctrl-C leaves the connection up for the cleanup.
	link, cut := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, cut)()
	first := hello{protocol, *run, run.Holder(), base, project.Name}
	first.Run.Request = c.tree.request
	if err := c.connect(link, program, first); err != nil {
		return err
	}

	if c.places, err = c.receive(); err != nil && program == "qualitygate" {
		return fmt.Errorf("%w\nthis binary is for another platform: install qualitygate there, or send one with --remote-binary", err)
	}
	return err
}

// connect starts the server, and sends heartbeats until it ends.
func (c *Client) connect(link context.Context, program string, first hello) error {
	stdin, messages, err := os.Pipe()
	if err != nil {
		return err
	}
	received, stdout := io.Pipe()
	c.messages, c.replies = messages, json.NewDecoder(received)

	server := c.host.command(program, "runs", "serve")
	server.Stdin, server.Stdout = stdin, stdout
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		err := c.host.run(link, server)
		stdin.Close()
		stdout.CloseWithError(cmp.Or(err, fmt.Errorf("%s hung up, as it does after a signal or %v of silence", c.host.name, silence)))
	}()

	c.send(first)
	go func() {
		for {
			select {
			case <-ended:
				return
			case <-time.After(heartbeat):
				c.send(message{})
			}
		}
	}()

	c.hangUp = func() {
		messages.Close()
		_, _ = io.Copy(io.Discard, received) // until it has cleaned up
		<-ended
	}
	return nil
}

// send leaves it to receive to tell of a lost connection.
func (c *Client) send(value any) {
	c.sending.Lock()
	defer c.sending.Unlock()
	_ = json.NewEncoder(c.messages).Encode(value)
}

func (c *Client) receive() (r reply, err error) {
	if err := c.replies.Decode(&r); err != nil {
		return r, err
	}
	if r.Error != "" {
		return r, fmt.Errorf("%s: %s", c.host.name, r.Error)
	}
	return r, nil
}

// Run sends the tree, follows the run on the host, and fetches its results.
func (c *Client) Run(ctx context.Context, job runner.Job) error {
	rules, err := c.tree.rules(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(job.Log, "==> sending %s to %s:%s\n", c.tree.dir, c.host.name, c.places.Tree)
	if err := c.host.rsync(ctx, c.tree.dir, c.places.Tree, rules, "--delete", "--force", "--from0", "--filter=merge -", "./", c.host.here()); err != nil {
		return err
	}
	// Only now, since it may be in the tree.
	if err := os.MkdirAll(job.Results, 0o777); err != nil {
		return err
	}

	c.send(message{Go: true})
	defer context.AfterFunc(ctx, func() { c.send(message{Stop: true}) })()
	if err := c.follow(job); err != nil {
		job.Run.Abandon()
		return err
	}

	return c.host.rsync(context.WithoutCancel(ctx), job.Results, c.places.Results, "", "--safe-links", "--no-perms", c.host.here(), "./")
}

func (c *Client) follow(job runner.Job) error {
	for {
		n, err := c.receive()
		if err != nil || n.Done {
			return err
		}
		job.Log(n.Stream, n.Output)
		if n.Progress != nil {
			job.Run.Progress = *n.Progress
			job.Changed()
		}
	}
}

// Close hangs up, and returns once the host has unlocked.
func (c *Client) Close() {
	c.hangUp()
	c.tree.remove()
}
