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

// A Site is a host that is locked for one run.
type Site struct {
	host *host
	tree tree
	// places is the news of the host's directories.
	places news

	orders  *os.File
	sending sync.Mutex
	news    *json.Decoder
	hangUp  func()
}

// Open plans a run, outlines it, connects to its host and takes the lock there.
func Open(ctx context.Context, project *plan.Project, run *record.Run) (*Site, error) {
	s := &Site{tree: tree{remove: func() {}}, hangUp: func() {}}
	if err := s.open(ctx, project, run); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Site) open(ctx context.Context, project *plan.Project, run *record.Run) (err error) {
	req := run.Request
	if err := s.tree.open(ctx, project, req); err != nil {
		return err
	}
	if s.host, err = newHost(req.Remote); err != nil {
		return err
	}
	base, program, err := s.host.prepare(ctx, req.RemoteDir, req.RemoteBinary)
	first := opening{protocol, *run, run.Holder(), base, project.Name}
	first.Run.Request = s.tree.request
	if err == nil {
		err = s.connect(program, first)
	}
	if err != nil {
		return err
	}
	if s.places, err = s.receive(); err != nil && program == "qualitygate" {
		return fmt.Errorf("%w\nthis binary is for another platform: install qualitygate there, or send one with --remote-binary", err)
	}
	run.Lanes = s.tree.plan.Outline(run.Lanes)
	return err
}

// connect starts the server. Only hanging up ends it, and not Ctrl-C.
func (s *Site) connect(program string, first opening) error {
	stdin, orders, err := os.Pipe()
	if err != nil {
		//qualitygate:ignore coverage it takes running out of descriptors just after ssh, which needs more of them, has run
		return err
	}
	heard, said := io.Pipe()
	s.orders, s.news = orders, json.NewDecoder(heard)
	c := s.host.command(program, "runs", "serve")
	c.Stdin, c.Stdout = stdin, said
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		err := s.host.run(context.Background(), c)
		stdin.Close()
		said.CloseWithError(cmp.Or(err, fmt.Errorf("%s hung up, as it does after a signal or %v of silence", s.host.name, silence)))
	}()
	s.send(first)
	go func() {
		for {
			select {
			case <-ended:
				return
			case <-time.After(heartbeat):
				s.send(order{})
			}
		}
	}()
	s.hangUp = func() {
		orders.Close()
		_, _ = io.Copy(io.Discard, heard) // until it has cleaned up
		<-ended
	}
	return nil
}

// send leaves it to receive to tell of a lost connection.
func (s *Site) send(message any) {
	s.sending.Lock()
	defer s.sending.Unlock()
	_ = json.NewEncoder(s.orders).Encode(message)
}

func (s *Site) receive() (n news, err error) {
	if err = s.news.Decode(&n); err == nil && n.Error != "" {
		err = fmt.Errorf("%s: %s", s.host.name, n.Error)
	}
	return n, err
}

// Run sends the tree, follows the run on the host, and fetches its results.
func (s *Site) Run(ctx context.Context, job runner.Job) error {
	rules, err := s.tree.rules(ctx)
	if err == nil {
		fmt.Fprintf(job.Log, "==> sending %s to %s:%s\n", s.tree.dir, s.host.name, s.places.Tree)
		err = s.host.rsync(ctx, s.tree.dir, s.places.Tree, rules, "--delete", "--force", "--from0", "--filter=merge -", "./", s.host.here())
	}
	// Only now, since it may be in the tree.
	if err := cmp.Or(err, os.MkdirAll(job.Results, 0o777)); err != nil {
		return err
	}
	s.send(order{Go: true})
	defer context.AfterFunc(ctx, func() { s.send(order{Stop: true}) })()
	if err := s.follow(job); err != nil {
		job.Run.Abandon()
		return err
	}
	return s.host.rsync(context.WithoutCancel(ctx), job.Results, s.places.Results, "", "--safe-links", "--no-perms", s.host.here(), "./")
}

func (s *Site) follow(job runner.Job) error {
	for {
		n, err := s.receive()
		if err != nil || n.Done {
			return err
		}
		_, _ = job.Log.Write(n.Output)
		if n.Progress != nil {
			job.Run.Progress = *n.Progress
			job.Changed()
		}
	}
}

// Close hangs up, and returns once the host has unlocked.
func (s *Site) Close() {
	s.hangUp()
	s.tree.remove()
}
