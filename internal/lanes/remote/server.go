package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/qualitygate/qualitygate/internal/lanes/plan"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/lanes/runner"
	"github.com/qualitygate/qualitygate/internal/sys/scratch"
)

// A server is the far end of a connection.
type server struct {
	// link ends with the connection.
	link context.Context
	out  io.Writer
}

// Serve runs the one run that a client asks for on in. Whatever ends the connection, it
// stops the run, cleans up and unlocks before it returns.
func Serve(parent context.Context, in io.Reader, out io.Writer) error {
	messages := json.NewDecoder(in)
	var first hello
	if err := messages.Decode(&first); err != nil || first.Protocol != protocol {
		return fmt.Errorf("this command is for `qualitygate run --remote` to call, with protocol %d: use the same version at both ends", protocol)
	}

	link, lose := context.WithCancel(parent)
	defer lose()
	s := &server{link, out}
	ctx, stop := context.WithCancel(link)
	defer stop()

	arrived := make(chan struct{}, 1)
	go func() {
		defer lose()
		quiet := time.AfterFunc(silence, lose)
		for o := (message{}); messages.Decode(&o) == nil; o = (message{}) {
			quiet.Reset(silence)
			if o.Go {
				arrived <- struct{}{}
			} else if o.Stop {
				stop()
			}
		}
	}()

	if err := s.serve(ctx, first, arrived); err != nil {
		s.send(reply{Error: err.Error()})
	}
	return nil
}

// send never waits for a lost connection, which would hold up the cleanup.
func (s *server) send(n reply) {
	if s.link.Err() != nil {
		return // a peer that was only asleep must not hear half of the story
	}

	line, _ := json.Marshal(n) // of our own types
	waiting, sent := context.WithCancel(s.link)
	go func() {
		defer sent()
		_, _ = s.out.Write(append(line, '\n')) // a broken connection also ends the messages
	}()
	<-waiting.Done()
}

func (s *server) log(stream record.Stream, p []byte) { s.send(reply{Stream: stream, Output: p}) }

func (s *server) serve(ctx context.Context, o hello, arrived <-chan struct{}) error {
	name := record.Slug(o.Project)
	unlock, err := record.Lock{Path: filepath.Join(o.Base, "locks", name), What: "the project"}.Take(o.Holder)
	if err != nil {
		return err
	}
	defer unlock()

	if err := redirectWrites(o.Base); err != nil {
		return err
	}
	temp, err := scratch.New()
	if err != nil {
		return err
	}
	defer temp.Close()

	tree, results := filepath.Join(o.Base, "trees", name), filepath.Join(temp.Path, "results")
	if o.Run.Request.Ref != "" {
		tree = filepath.Join(temp.Path, name)
	}
	for _, dir := range []string{tree, results} {
		if err := claimDir(dir); err != nil {
			return err
		}
	}

	s.send(reply{Tree: tree, Results: results})
	select {
	case <-arrived:
	case <-s.link.Done():
		return nil
	}

	return s.run(ctx, o, tree, results)
}

func (s *server) run(ctx context.Context, o hello, tree, results string) error {
	run := &o.Run
	run.Request = rooted(run.Request, tree)
	run.Request.Remote = ""
	p, err := plan.Make(run.Request)
	if err != nil {
		return err
	}
	unlock, err := p.Lock(o.Holder)
	if err != nil {
		return err
	}
	defer unlock()
	run.Lanes = p.Outline(run.Lanes)

	changed := func() { s.send(reply{Progress: &run.Progress}) }
	changed()
	runner.Run(ctx, p, runner.Job{Run: run, Results: results, Log: s.log, Changed: changed})
	s.send(reply{Done: true})
	<-s.link.Done() // while the results are fetched
	return nil
}
