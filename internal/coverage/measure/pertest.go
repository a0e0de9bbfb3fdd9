package measure

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/qualitygate/qualitygate/internal/coverage/instrument"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
	"github.com/qualitygate/qualitygate/internal/sys/testexec"
)

// runAlone runs each test in a process of its own, to see what it reaches. The
// verdict rests on the usual run, so a test that needs another before it fails nothing.
//
// Only packages run side by side, as under go test. If there are children that drop
// their environment, even they do not: the time of a hit then says whose it is.
func (r *runner) runAlone(ctx context.Context, suites []*suite, serial bool) error {
	var done atomic.Int64
	run := func(s *suite) error {
		return r.runTestsOf(ctx, s, serial, func() {
			r.Progress.Set("running each test alone: %s done", spelling.Count(int(done.Add(1)), "test"))
		})
	}
	if !serial {
		return errors.Join(parallel.Map(suites, run)...)
	}

	for _, s := range suites {
		if err := run(s); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) runTestsOf(ctx context.Context, s *suite, withStray bool, tick func()) error {
	binary, ok := r.plans().Kept(s.Dir)
	if !ok {
		return nil
	}
	run := func(name string, args []string, out *strings.Builder) (instrument.Hits, error) {
		dir := filepath.Join(r.plans().Of(s.Dir), name)
		defer os.RemoveAll(dir)
		return r.runBinary(ctx, shell.Command{Args: args, Dir: s.Dir, Env: binary.Env, Stdout: out}, dir, withStray)
	}

	var list strings.Builder
	if _, err := run("list", binary.With(binary.List()), &list); err != nil {
		return err
	}

	s.tests = map[string]instrument.Hits{}
	for i, name := range testexec.Listed(list.String()) {
		hits, err := run(fmt.Sprint(i), binary.With(binary.Only(name)), new(strings.Builder))
		if err != nil {
			return err
		}
		s.tests[name] = hits
		tick()
	}
	return nil
}

// runBinary gives the hits of one command, for which it makes dir.
func (r *runner) runBinary(ctx context.Context, cmd shell.Command, dir string, withStray bool) (instrument.Hits, error) {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return instrument.Hits{}, err
	}
	cmd.Env = append(cmd.Env, r.overlay.Slot.Direct(dir))
	if _, err := cmd.Run(ctx); err != nil {
		return instrument.Hits{}, err
	}

	hits := r.overlay.HitsIn(dir)
	if !withStray {
		return hits, nil
	}
	stray, err := r.overlay.TakeHits()
	hits.Add(stray)
	return hits, err
}
