//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/qualitygate/qualitygate/internal/testenv"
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

func TestTimeLimitKillsTheWholeTree(t *testing.T) {
	t.Parallel()
	p := newLaneProject(t, "lanes:\n  a:\n    step-timeout: 3s\n    steps:\n      - run: HANG")
	run := p.start("run", "a")
	p.hanging()()
	run.ends(1, "timed out after 3s")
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
	t.Cleanup(p.stopLatest)
	one, two := p.start("run", "e2e", "--background"), p.start("run", "e2e", "--background")
	id := strings.TrimSpace(one.ends(0))
	two.ends(0, id)
	gone := p.hanging()
	p.start("run", "e2e", "--background").ends(0, id, "running already")

	status := gjson.Parse(p.start("runs", "status", id, "--json").ends(0))
	if got, want := status.Get("[state,pass,current.index,current.step]").Raw, `["running",false,2,"serve"]`; got != want ||
		!strings.Contains(status.Get("current.command").Str, "sleep 600") {
		t.Fatalf("the status has %s, want %s and the command\n%s", got, want, status)
	}
	p.start("runs", "status").ends(0, "at e2e, step 2: serve", "command: test -e")
	p.start("runs", "list").ends(0, id+"  running")
	p.start("runs", "resume").ends(2, "still going")

	stream := p.start("runs", "logs", "--stream")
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
	p := newLaneProject(t, `
lanes:
  quiet:
    steps: [{run: echo}]
  flood:
    keep-going: true
    steps:
      - run: head -c 150000000 /dev/zero; echo end
        assert: {stdout-contains: end, min-lines: 1}
      - run: head -c 17000000 /dev/zero
        assert: {json-equals: {ok: true}}
        advisory: true
`)
	peakMiB := func(args ...string) int {
		run := p.start(append([]string{"run"}, args...)...)
		run.ends(0)
		return int(run.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) >> map[bool]int{false: 10, true: 20}[runtime.GOOS == "darwin"]
	}
	if quiet, flood := peakMiB("quiet"), peakMiB("flood", "--only-index", "1"); flood > quiet+40 {
		t.Errorf("143 MiB of output took the peak from %d MiB to %d MiB", quiet, flood)
	}
	p.start("run", "flood", "--only-last").ends(0, "stdout: more than 16 MiB")
}

func TestStoredRunsAreBoundedAndVersioned(t *testing.T) {
	t.Parallel()
	p := newLaneProject(t, "lanes: {a: {steps: [{run: echo}]}}")
	cache := t.TempDir()
	p.env = append(p.env, "QUALITYGATE_CACHE="+cache)
	for range 22 {
		p.start("run", "a").ends(0)
	}
	files, _ := fs.Glob(os.DirFS(cache), "lanes/*/runs/*/run.json")
	if len(files) != 20 {
		t.Fatalf("%d runs are stored, want 20", len(files))
	}
	p.write(filepath.Join(cache, files[0]), `{"version": 2, "lanes": "of another shape"}`)
	p.write(filepath.Join(cache, files[1]), `{"version": 1, "lan`)
	p.start("runs", "list").ends(2, "has version 2", "is damaged", " passed ")
	p.start("run", "a").ends(0)

	p.env = append(p.env, "QUALITYGATE_CACHE="+filepath.Join(cache, files[0]))
	p.start("run", "a").ends(2, "set QUALITYGATE_CACHE")
	p.start("run", "a", "--background").ends(2, "cannot take a lock")
	p.env = append(p.env, "QUALITYGATE_CACHE="+cache, "TMPDIR="+filepath.Join(cache, "missing"))
	p.start("run", "a").ends(2, "cannot make a sandbox")
}
