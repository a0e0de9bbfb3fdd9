//go:build unix

package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gofrs/flock"
)

// A remoteProject is a project, and its base directory on a server.
type remoteProject struct {
	*laneProject
	server *sshServer
	base   string
}

func (p remoteProject) run(args ...string) *laneProcess {
	p.Helper()
	return p.start(append([]string{"run", "--remote", "box", "--remote-dir", "~/the team's $base"}, args...)...)
}

func (p remoteProject) git(args ...string) { p.startProgram("git", args...).ends(0) }

// there gives the paths under the base that match a pattern.
func (p remoteProject) there(pattern string) []string {
	paths, _ := fs.Glob(os.DirFS(p.base), pattern)
	for i := range paths {
		paths[i] = filepath.Join(p.base, paths[i])
	}
	return paths
}

// tidy waits until the server has unlocked, and all that was temporary is gone.
func (p remoteProject) tidy() {
	p.Helper()
	for _, path := range p.there("locks/*.lock") {
		lock := flock.New(path)
		p.until(path+" is free", func() bool {
			got, _ := lock.TryLock()
			return got
		})
		p.check(lock.Unlock())
	}
	p.emptied(p.tmp, filepath.Join(p.base, "tmp"))
}

func TestRemote(t *testing.T) {
	t.Parallel()
	server := startSSHServer(t)
	for _, c := range []struct {
		name, config string
		test         func(remoteProject)
	}{
		{"the working tree", syncedLanes, remoteWorkingTree},
		{"a project within a repository", syncedLanes, remoteInnerProject},
		{"a ref", syncedLanes, remoteRef},
		{"faults", hangingLane, remoteFaults},
		{"background", hangingLane, remoteBackground},
		{"foreign directories", hangingLane, remoteForeignDirectories},
		{"another platform", hangingLane, remoteOtherPlatform},
		{"unreachable", hangingLane, remoteUnreachable}, // last, since it mutes the server
	} {
		t.Run(c.name, func(t *testing.T) {
			p := remoteProject{server.project(t, c.config), server, filepath.Join(server.home, "the team's $base")}
			c.test(p)
			p.tidy()
			if written, _ := fs.Glob(os.DirFS(server.home), "*"); slices.ContainsFunc(written, func(name string) bool { return name != filepath.Base(p.base) }) {
				t.Errorf("the remote home has %q, want only the base", written)
			}
		})
	}
}

const syncedLanes = `
lanes:
  look:
    remote-exclude: [data]
    steps:
      - run: |
          mkdir -p data; echo visit >> data/visits; echo > litter
          echo "files:" $(LC_ALL=C ls -A) "visits:" $(cat data/visits) "note:" $(cat note)
          printf '<%s>' "$@"
          echo 42 > "$QUALITYGATE_RESULTS/answer"
      - run: qualitygate version && go list -m
      - run: test ! -e fail
`

func (p remoteProject) commit() {
	p.write("go.mod", "module example.com/shop\n")
	p.write("note", "one")
	p.write(".gitignore", "*.env\n!kept.env\n")
	p.git("init", "--quiet")
	p.git("add", ".")
	p.git("commit", "--quiet", "--message", "one")
}

func remoteWorkingTree(p remoteProject) {
	p.commit()
	p.write("note", "two")
	for _, name := range []string{"untracked", "secret.env", "odd[1].env", "kept.env", "data/visits"} {
		p.write(name, "local\n")
	}
	p.run("look", "--progress", "--results", "out", "--", "a b", "$(exit 1); '").ends(0,
		"files: .gitignore .qualitygate.yaml data go.mod kept.env litter note untracked visits: visit note: two", "<a b><$(exit 1); '>")
	if answer, _ := os.ReadFile(filepath.Join(p.dir, "out", "look", "answer")); string(answer) != "42\n" {
		p.Errorf("the result that came back is %q, want 42", answer)
	}

	// An edit that keeps the size and the time still arrives. So does a deletion.
	before, err := os.Stat(filepath.Join(p.dir, "note"))
	p.check(err)
	p.write("note", "six")
	p.check(os.Chtimes(filepath.Join(p.dir, "note"), before.ModTime(), before.ModTime()))
	p.check(os.Rename(filepath.Join(p.dir, "untracked"), filepath.Join(p.dir, "fail")))
	p.run("look", "--progress", "--format", "junit").ends(1, "note out visits: visit visit note: six", `failures="1"`)
}

// It is reached through a link, from a subdirectory, and one lane keeps what another excludes.
func remoteInnerProject(p remoteProject) {
	p.commit()
	p.write("svc/.qualitygate.yaml", `
lanes:
  look: {steps: [{run: echo "files:" $(LC_ALL=C ls) "and" $(cat ../note)}]}
  other: {remote-exclude: [note], steps: [{run: exit 1}]}
`)
	p.write("svc/go.mod", "module example.com/svc\n")
	p.write("svc/note", "")
	p.write("svc/sub/file", "")
	link := filepath.Join(p.spot, "link")
	p.check(os.Symlink(p.dir, link))
	p.dir = filepath.Join(link, "svc", "sub")
	p.env = append(p.env, "PWD="+p.dir)
	p.run("look", "--progress").ends(0, "files: go.mod sub and one")
}

func remoteRef(p remoteProject) {
	p.commit()
	p.git("tag", "v1")
	p.write("note", "two")
	p.write("fail", "")
	p.write(".qualitygate.yaml", "lanes: {other: {steps: [{run: exit 1}]}}")
	p.git("commit", "--quiet", "--all", "--message", "two")
	// A git hook has variables that lead to the user's repository, which must stay as it is.
	hook := *p.laneProject
	hook.env = append(slices.Clip(p.env), "GIT_DIR="+filepath.Join(p.dir, ".git"), "GIT_INDEX_FILE="+filepath.Join(p.dir, ".git", "index"))
	remoteProject{&hook, p.server, p.base}.run("look", "--progress", "--ref", "v1").
		ends(0, "files: .git .gitignore .qualitygate.yaml data go.mod litter note visits: visit note: one")
	p.git("symbolic-ref", "HEAD")
	p.git("diff", "--cached", "--quiet")

	p.write("ci/lanes.yaml", "lanes: {ignored: {steps: [{run: echo}], needs: {programs: [no-such-program]}}}")
	p.run("ignored", "--config", "ci/lanes.yaml").ends(2, "it needs the program no-such-program")
	p.write(".gitignore", "ci\n")
	p.run("ignored", "--config", "ci/lanes.yaml").ends(2, "box: ", "lanes.yaml: no such file")
	p.run("look", "--ref", "v2").ends(2, `unknown git ref "v2"`)
	p.run("look", "--ref", "HEAD").ends(2, `unknown lane "look"`)

	// Part of a tree is not run.
	blob := strings.TrimSpace(p.startProgram("git", "rev-parse", "v1:note").ends(0))
	p.check(os.Remove(filepath.Join(p.dir, ".git", "objects", blob[:2], blob[2:])))
	p.run("look", "--ref", "v1").ends(2, "cannot clone v1")
	p.write(".git/index", "damaged")
	p.run("other").ends(2, "git ls-files")
	p.env = append(p.env, "TMPDIR="+filepath.Join(os.DevNull, "missing"))
	p.run("look", "--ref", "v1").ends(2, "missing")
}

// heardOfTheStep waits until the news of the step that hangs has arrived here.
func (p remoteProject) heardOfTheStep() {
	p.until("the status has the step", func() bool { return strings.Contains(p.start("runs", "status").ends(0), "step 2: serve") })
}

func remoteFaults(p remoteProject) {
	run := p.run("e2e")
	gone := p.hanging()
	p.run("e2e").ends(2, "box: the project is held by run ", " since ")
	run.signal(syscall.SIGINT)
	run.ends(2, "stop  2. serve", "ok    cleanup")
	gone()
	p.wantTrace("first cleanup")

	run = p.run("e2e")
	gone = p.hanging()
	p.heardOfTheStep()
	p.server.cut()
	run.ends(2, "no connection to box", "stop  2. serve")
	gone()
	p.tidy()
	p.wantTrace("first cleanup first cleanup")

	run = p.start("runs", "resume")
	gone = p.hanging()
	run.signal(syscall.SIGKILL)
	run.ends(-1)
	gone()
	p.tidy()
	p.wantTrace("first cleanup first cleanup cleanup")
}

func remoteBackground(p remoteProject) {
	p.Cleanup(p.stopLatest)
	id := strings.TrimSpace(p.run("e2e", "--background").ends(0))
	gone := p.hanging()
	p.heardOfTheStep()
	p.start("runs", "list").ends(0, id, "e2e on box")
	p.start("runs", "stop").ends(0, "stopped")
	gone()
	p.wantTrace("first cleanup")
	p.start("runs", "logs").ends(0, "\nearly\n")
}

func remoteForeignDirectories(p remoteProject) {
	precious := filepath.Join(p.spot, "base", "precious")
	p.write(precious, "")
	p.start("run", "e2e", "--remote", "box", "--remote-dir", filepath.Dir(precious)).ends(2, "which qualitygate did not create")
	if left, _ := os.ReadDir(filepath.Dir(precious)); len(left) != 1 {
		p.Errorf("the foreign base now has %v", left)
	}

	// Also within its own base.
	p.calm()
	before := p.there("trees/*.made-by-qualitygate")
	binary, err := exec.LookPath("qualitygate")
	p.check(err)
	p.run("e2e", "--remote-binary", binary).ends(0)
	mark := slices.DeleteFunc(p.there("trees/*.made-by-qualitygate"), func(path string) bool { return slices.Contains(before, path) })[0]
	p.check(os.Remove(mark))
	precious = filepath.Join(strings.TrimSuffix(mark, filepath.Ext(mark)), "precious")
	p.write(precious, "")
	p.run("e2e").ends(2, "refusing to delete in ")
	_, err = os.Stat(precious)
	p.check(err)

	p.run("e2e", "--remote-binary", "missing").ends(2, "cannot read the binary for box")
	p.run("e2e", "--ref", "HEAD").ends(2, "not in a git repository")
	p.write(filepath.Join(p.spot, "outside.yaml"), "")
	p.run("e2e", "--config", filepath.Join(p.spot, "outside.yaml")).ends(2, "would not reach the remote")
}

// The host's own qualitygate is a wrapper, which shows that a quiet run sends heartbeats.
func remoteOtherPlatform(p remoteProject) {
	binary, err := exec.LookPath("qualitygate")
	p.check(err)
	program := func(name, text string) {
		p.check(os.WriteFile(filepath.Join(p.spot, name), []byte("#!/bin/sh\n"+text+"\n"), 0o700))
	}
	p.server.atLogin(p.laneProject, "PATH='"+p.spot+"':$PATH")
	program("uname", "echo Plan9 mips")
	program("qualitygate", "exit 127")
	p.run("e2e").ends(2, "ssh ended with status 127", "this binary is for another platform")

	// Ctrl-C does not wait for a server that never answers.
	program("qualitygate", "echo up > '"+p.spot+"/trace'; cat > /dev/null")
	silent := p.run("e2e")
	p.until("the server has started", func() bool { return p.trace() == "up" })
	silent.signal(syscall.SIGINT)
	silent.ends(2, "interrupted")

	// No step runs in a tree that did not arrive, or without a place for the results.
	program("qualitygate", "exec '"+binary+`' "$@"`)
	p.run("e2e", "--results", ".qualitygate.yaml/out").ends(2, "not a directory")
	program("rsync", "echo disk full >&2; exit 11")
	p.run("e2e").ends(2, "disk full")
	p.check(os.Remove(filepath.Join(p.spot, "rsync")))
	p.wantTrace("up")

	orders := filepath.Join(p.spot, "orders")
	program("qualitygate", "tee '"+orders+"' | '"+binary+`' "$@"`)
	run := p.run("e2e")
	gone := p.hanging()
	p.until("a heartbeat has come", func() bool {
		text, _ := os.ReadFile(orders)
		return strings.Contains(string(text), "\n{}\n")
	})
	run.signal(syscall.SIGINT)
	run.ends(2, "ok    cleanup")
	gone()

	p.server.atLogin(p.laneProject, "echo Welcome")
	p.run("e2e").ends(2, "box prints text of its own at login", "Welcome")
}

func remoteUnreachable(p remoteProject) {
	p.server.mute.Store(true)
	calling := func(args ...string) *laneProcess {
		before, run := p.server.calls(), p.run(args...)
		p.until("ssh has connected", func() bool { return p.server.calls() > before })
		return run
	}
	for _, args := range [][]string{{"e2e"}, {"e2e", "--background"}} {
		run := calling(args...)
		p.server.cut()
		run.ends(2, "no connection to box")
		run = calling(args...)
		run.signal(syscall.SIGINT)
		run.ends(2, "interrupt")
	}
	p.check(os.WriteFile(filepath.Join(p.spot, "ssh"), []byte("not a program"), 0o700))
	p.env = append(p.env, "QUALITYGATE_SSH='"+filepath.Join(p.spot, "ssh")+"'")
	p.run("e2e").ends(2, "exec format error")
	p.wantTrace("")
	if runs := p.start("runs", "list").ends(0); strings.Contains(runs, "e2e") {
		p.Errorf("a run that never started is stored:\n%s", runs)
	}
}
