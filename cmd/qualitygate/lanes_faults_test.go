//go:build unix

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

const hangingLane = `
lanes:
  e2e:
    exclusive: true
    steps:
      - run: echo first >> SPOT/trace; mkdir -p ~/locked/in; chmod 500 ~/locked; echo early
      - name: serve
        run: HANG
      - run: echo last >> SPOT/trace; echo late
    cleanup:
      - run: echo cleanup >> SPOT/trace
`

func TestLaneCleansUpAfterASignal(t *testing.T) {
	t.Parallel()
	for _, s := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(s.String(), func(t *testing.T) {
			p := newLaneProject(t, hangingLane)
			run := p.start("run", "e2e")
			gone := p.hanging()
			run.signal(s)
			run.ends(2, "stop  2. serve", "ok    cleanup", "the run was stopped")
			gone()
			p.wantTrace("first cleanup")
			p.emptied(p.tmp)
		})
	}
}

func TestLaneOutlivesItsTerminalUnderNohup(t *testing.T) {
	t.Parallel()
	p := newLaneProject(t, "lanes:\n  a:\n    steps:\n      - run: echo up > SPOT/trace; while test ! -e SPOT/calm; do sleep 0.01; done; sleep 0.1")
	run := p.startProgram("sh", "-c", "trap '' HUP; exec qualitygate run a")
	p.until("the step has started", func() bool { return p.trace() == "up" })
	run.signal(syscall.SIGHUP)
	p.calm()
	run.ends(0)
}

func TestSecondInterruptEndsACleanupThatHangs(t *testing.T) {
	t.Parallel()
	p := newLaneProject(t, "lanes:\n  a:\n    steps:\n      - run: HANG\n    cleanup:\n      - run: |\n          while test ! -e SPOT/next; do sleep 0.01; done\n          HANG")
	run := p.start("run", "a")
	gone := p.hanging()
	run.signal(syscall.SIGINT)
	gone()
	p.write(filepath.Join(p.spot, "next"), "")
	gone = p.hanging()
	run.signal(syscall.SIGINT)
	run.ends(-1)
	gone()
	p.emptied(p.tmp)
}

func TestKilledRunLeavesNothingAndCanBeResumed(t *testing.T) {
	t.Parallel()
	p := newLaneProject(t, hangingLane)
	run := p.start("run", "e2e")
	gone := p.hanging()
	run.signal(syscall.SIGKILL)
	run.ends(-1)
	gone()
	p.emptied(p.tmp)
	p.start("runs", "status", "--wait").ends(2, ": killed", "stop  2. serve")
	p.calm()
	p.start("runs", "resume").ends(0)
	p.wantTrace("first last cleanup")
}

// A limit may pass before a busy machine has started the step, so these tests
// raise it until the step got that far.
var laneLimits = []string{"200ms", "1s", "5s", "30s"}

func TestTimeLimitKillsTheWholeTree(t *testing.T) {
	t.Parallel()
	for _, limit := range laneLimits {
		p := newLaneProject(t, "lanes:\n  a:\n    step-timeout: "+limit+"\n    steps:\n      - run: HANG")
		pipe, err := os.OpenFile(filepath.Join(p.spot, "pipe"), os.O_RDONLY|syscall.O_NONBLOCK, 0)
		p.check(err)
		t.Cleanup(func() { pipe.Close() })
		p.start("run", "a").ends(1, "timed out after "+limit)
		said := 0
		p.until("the step's processes are gone", func() bool {
			_ = pipe.SetReadDeadline(time.Now().Add(time.Second))
			n, err := pipe.Read(make([]byte, 8))
			said += n
			return errors.Is(err, io.EOF)
		})
		if said > 0 {
			return
		}
	}
	t.Error("the step never started")
}

// The program before it leaves the terminal in a mode in which a read has no deadline.
func TestTimeLimitEndsADialogThatWaitsAndNamesItsLastLine(t *testing.T) {
	t.Parallel()
	for _, limit := range laneLimits {
		p := newLaneProject(t, "lanes: {a: {steps: [{name: d, run: 'sh -c :; printf Type; read a', dialog: {patience: 1ms}, timeout: "+limit+"}]}}")
		if strings.Contains(p.start("run", "a").ends(1), "timed out after "+limit+`, at "Type"`) {
			return
		}
	}
	t.Error("the line is never named")
}

func TestDaemonEndsWithItsLane(t *testing.T) {
	t.Parallel()
	testenv.Need(t, t.Name(), "setsid")
	for _, s := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		p := newLaneProject(t, `
lanes:
  a:
    steps:
      - run: sh -c 'setsid sh -c "echo up; echo up >> $0; exec sleep 600" &' SPOT/trace > SPOT/pipe 2>/dev/null; while test ! -s SPOT/trace; do sleep 0.01; done
      - run: echo next >> SPOT/trace; sleep 600
`)
		run := p.start("run", "a")
		gone := p.hanging()
		p.until("the next step runs", func() bool { return p.trace() == "up next" })
		run.signal(s)
		_ = run.Wait()
		gone()
		p.emptied(p.tmp)
	}
}

func TestKilledDialogLeavesNothing(t *testing.T) {
	t.Parallel()
	p := newLaneProject(t, "lanes:\n  a:\n    steps:\n      - name: d\n        dialog: {}\n        run: HANG")
	run := p.start("run", "a")
	gone := p.hanging()
	run.signal(syscall.SIGKILL)
	run.ends(-1)
	gone()
	p.emptied(p.tmp)
}

func TestInterruptReachesIntoEveryPartOfALane(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ lane, trace string }{
		"a probe": {`
    needs:
      probes:
        - run: HANG
    steps: [{run: echo step >> SPOT/trace}]`, ""},
		"a conformance case": {`
    steps:
      - run: |
          echo '{"capabilities": ["a"]}'
        conformance:
          cases:
            - capability: a
              run: HANG
              cleanup: [{run: echo case >> SPOT/trace}]
            - {capability: a, run: echo next >> SPOT/trace}
          cleanup: [{run: echo suite >> SPOT/trace}]`, "case suite lane"},
		"a query": {`
    steps:
      - ranking: {queries: queries.json}
        run: HANG; echo next "$1" >> SPOT/trace`, "lane"},
		"a dialog": {`
    steps:
      - name: d
        dialog: {}
        run: HANG`, "lane"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newLaneProject(t, "lanes:\n  a:\n    cleanup: [{run: echo lane >> SPOT/trace}]"+c.lane)
			p.write("queries.json", strings.Repeat(`{"query": "q", "expected_top_ids": [1]}`, 2))
			run := p.start("run", "a")
			gone := p.hanging()
			run.signal(syscall.SIGINT)
			run.ends(2, "the run was stopped")
			gone()
			p.wantTrace(c.trace)
			p.emptied(p.tmp)
		})
	}
}

func TestExclusiveLaneNamesItsHolder(t *testing.T) {
	t.Parallel()
	p := newLaneProject(t, hangingLane)
	p.write("go.mod", "module example.com/shop\n")
	first := p.start("run", "e2e")
	gone := p.hanging()
	status := gjson.Parse(p.start("runs", "status", "--json").ends(0))
	holder := []string{
		"the exclusive lane e2e is held by run " + status.Get("id").Str, fmt.Sprint("process ", first.Process.Pid),
		"since " + status.Get("started").Time().Format(time.DateTime),
	}
	p.start("run", "e2e").ends(2, holder...)
	p.start("run", "e2e", "--only-last", "--background").ends(2, holder...)

	// Another checkout of the module would fight over the same ports.
	other := *p
	other.dir = t.TempDir()
	p.check(os.CopyFS(other.dir, os.DirFS(p.dir)))
	other.start("run", "e2e").ends(2, holder...)
	p.wantTrace("first")

	first.signal(syscall.SIGKILL)
	first.ends(-1)
	other.start("run", "e2e", "--only-last").ends(0)
	gone()
	p.emptied(p.tmp)
}

func TestBackgroundRun(t *testing.T) {
	t.Parallel()
	p := newLaneProject(t, hangingLane)
	p.write("sub/file", "")
	t.Cleanup(p.stopLatest)
	one, two := p.start("run", "e2e", "--background"), p.start("run", "e2e", "--background")
	id := strings.TrimSpace(one.ends(0))
	two.ends(0, id)
	gone := p.hanging()
	p.startProgram("sh", "-c", "cd sub && exec qualitygate run e2e --background").ends(0, id, "running already")

	status := gjson.Parse(p.start("runs", "status", id, "--json").ends(0))
	if got, want := status.Get("[state,pass,current.index,current.step]").Raw, `["running",false,2,"serve"]`; got != want ||
		!strings.Contains(status.Get("current.command").Str, "sleep 600") {
		t.Fatalf("the status has %s, want %s and the command\n%s", got, want, status)
	}
	p.start("runs", "status").ends(0, "at e2e, step 2: serve", "command: test -e")
	p.start("runs", "list").ends(0, id+"  running")
	p.start("runs", "resume").ends(2, "still going")

	// A request to stop that cannot be left is an error, and not a wait for ever.
	stop := filepath.Join(p.runDir(id), "stop")
	p.check(os.Symlink(filepath.Join(p.spot, "missing", "stop"), stop))
	p.start("runs", "stop").ends(2, "no such file")
	p.check(os.Remove(stop))

	stream := p.startProgram("sh", "-c", "qualitygate runs logs --stream > ../streamed && cat ../streamed")
	p.until("the stream has caught up", func() bool {
		text, _ := os.ReadFile(filepath.Join(p.dir, "..", "streamed"))
		return strings.Contains(string(text), "step 2")
	})
	p.start("runs", "stop", id).ends(0, "stopped")
	p.wantTrace("first cleanup")
	stream.ends(0, "\nearly\n", "==> e2e, cleanup")
	gone()

	p.calm()
	p.start("runs", "resume", id, "--background").ends(0, id)
	p.start("runs", "logs", "--stream").ends(0, "\nearly\n", "\nlate\n")
	p.start("runs", "status", "--wait").ends(0)
	p.wantTrace("first cleanup last cleanup")
	p.emptied(p.tmp)
}

func TestFloodOfOutputDoesNotGrowMemory(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("the peak is read from /proc, since rusage counts that of the parent too")
	}
	p := newLaneProject(t, `
lanes:
  flood:
    keep-going: true
    steps:
      - run: &peak grep VmHWM /proc/$PPID/status >> SPOT/trace
      - run: |
          (yes "$(printf '{"Action":"output","Output":"%2000s"}' .)" || :) | head -c 40000000
          head -c 40000000 /dev/zero; echo end
        assert: {stdout-contains: end, min-lines: 1}
      - run: *peak
      - run: head -c 17000000 /dev/zero
        assert: {json-equals: {ok: true}}
        advisory: true
      - {run: head -c 17000000 /dev/zero, conformance: {}, advisory: true}
      - {run: ': "$1"; head -c 17000000 /dev/zero', ranking: {queries: queries.json}}
`)
	p.write("queries.json", `{"query": "q", "expected_top_ids": [1]}`)
	p.start("run", "flood").ends(0, "1 of 1 case failed", "zero: stdout: more than 16 MiB", "the manifest: stdout: more than 16 MiB")
	var before, after int
	_, err := fmt.Sscanf(p.trace(), "VmHWM: %d kB VmHWM: %d kB", &before, &after)
	p.check(err)
	if after > before+36<<10 {
		t.Errorf("76 MiB of output took the peak from %d KiB to %d KiB", before, after)
	}
}
