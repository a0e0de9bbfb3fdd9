package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	words "mvdan.cc/sh/v3/shell"

	"github.com/qualitygate/qualitygate/internal/lanes/capture"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/lanes/worktree"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

const (
	// sshVariable replaces the ssh command, as GIT_SSH_COMMAND does for git.
	sshVariable = "QUALITYGATE_SSH"
	defaultBase = "~/.cache/qualitygate-remote"
)

// A host is another machine, and the way to it.
type host struct {
	name string
	ssh  []string
}

// hostName leaves out what ssh or rsync would read as an option or a path.
var hostName = regexp.MustCompile(`^\w[\w.@+-]*$`)

func newHost(name string) (*host, error) {
	if !hostName.MatchString(name) {
		return nil, fmt.Errorf("--remote: %q is not a host: write HOST or USER@HOST, and put a port or an IPv6 address in ssh's config", name)
	}
	ssh, err := words.Fields(cmp.Or(strings.TrimSpace(os.Getenv(sshVariable)), "ssh"), nil)
	if err != nil || len(ssh) == 0 {
		return nil, fmt.Errorf("%s is not a command with its options", sshVariable)
	}

	for _, program := range []string{ssh[0], "rsync"} {
		if _, err := exec.LookPath(program); err != nil {
			return nil, fmt.Errorf("--remote needs the program %s, which is not in PATH", program)
		}
	}

	// ssh runs outside of the terminal's foreground, so that Ctrl-C leaves the
	// connection up for the cleanup. It could not ask for a password there.
	return &host{name, append(ssh, "-T", "-oBatchMode=yes", "-oConnectTimeout=15", "-oServerAliveInterval=10", "-oServerAliveCountMax=3")}, nil
}

// command gives what runs a program on the host. ssh hands its words to a shell.
func (h *host) command(args ...string) shell.Command {
	var quoted []string
	for _, arg := range args {
		quoted = append(quoted, shell.Quote(arg))
	}
	return shell.Command{Args: append(slices.Clone(h.ssh), h.name, "exec "+strings.Join(quoted, " "))}
}

// rsync copies between a local directory and one on the host, which the
// arguments call "." and h.here(). No path is then left for rsync to parse.
func (h *host) rsync(ctx context.Context, local, remote, stdin string, args ...string) error {
	var ssh []string
	for _, word := range h.ssh {
		ssh = append(ssh, "'"+strings.ReplaceAll(word, "'", "''")+"'") // rsync's own quoting
	}

	// By content: rsync's default misses an edit that keeps the size and the second.
	args = append([]string{"rsync", "--recursive", "--links", "--perms", "--times", "--checksum",
		"--rsh=" + strings.Join(ssh, " "), "--rsync-path=" + rsyncIn(remote)}, args...)
	return h.run(ctx, shell.Command{Args: args, Dir: local, Stdin: strings.NewReader(stdin)})
}

// plainPath matches text that every shell reads as it is.
var plainPath = regexp.MustCompile(`^[\w./-]+$`)

// rsyncIn gives shell text that starts rsync in an absolute directory. It has no
// quotes: macOS's openrsync drops them, and --delete would then run elsewhere.
func rsyncIn(dir string) string {
	if plainPath.MatchString(dir) {
		return "cd " + dir + " && rsync"
	}

	// printf spells the path out, and IFS and -f keep the shell from splitting or
	// expanding it. The last dot saves a line end from being trimmed.
	var octal strings.Builder
	for _, b := range []byte(dir + "/.") {
		fmt.Fprintf(&octal, `\\%03o`, b)
	}
	return "IFS= && set -f && cd $(printf " + octal.String() + ") && rsync"
}

func (h *host) here() string { return h.name + ":./" }

// run runs ssh or rsync. Its error has their own words.
func (h *host) run(ctx context.Context, c shell.Command) error {
	stderr := capture.New(record.Discard, 64)
	c.Stderr = stderr.Stderr
	status, err := c.Run(ctx)
	text, _ := stderr.Tail()
	switch {
	case ctx.Err() != nil:
		return errors.New("interrupted")
	case err != nil || status == 0:
		return err
	case status == 255:
		return fmt.Errorf("no connection to %s\n%s", h.name, text)
	}
	return fmt.Errorf("%s: %s", h.name, cmp.Or(text, fmt.Sprintf("%s ended with status %d", c.Args[0], status)))
}

// prepareScript claims the base directory, $1, and says what the host is and
// whether it has the binary whose hash is $2.
const prepareScript = `set -e
case $1 in "~/"*) base=$HOME/${1#"~/"};; /*) base=$1;; *) base=./$1;; esac
if [ -n "$(ls -A "$base/" 2>/dev/null)" ] && [ ! -e "$base/.qualitygate-base" ]; then
	echo "refusing to use $base, which qualitygate did not create: give --remote-dir a new or empty directory" >&2; exit 2
fi
command -v rsync >/dev/null || { echo "--remote needs the program rsync, which is not in PATH" >&2; exit 2; }
umask 077; mkdir -p "$base"; cd "$base"; : >.qualitygate-base
mkdir -p "bin/$2"; touch "bin/$2"; find bin -mindepth 1 -maxdepth 1 -mtime +30 -exec rm -rf {} +
uname -sm; pwd -P; if [ -x "bin/$2/qualitygate" ]; then echo present; else echo absent; fi
`

// prepare gives the host's base directory, and the qualitygate to run there: the
// given binary, or this one if the host can run it, or else the host's own.
func (h *host) prepare(ctx context.Context, dir, binary string) (base, program string, err error) {
	self, _ := os.Executable() // without it, hashing fails
	file := cmp.Or(binary, self)
	hash, err := worktree.Hash(file)
	if err != nil {
		return "", "", fmt.Errorf("cannot read the binary for %s: %w", h.name, err)
	}

	var out strings.Builder
	c := h.command("sh", "-s", "--", cmp.Or(dir, defaultBase), hash)
	c.Stdin, c.Stdout = strings.NewReader(prepareScript), &out
	if err := h.run(ctx, c); err != nil {
		return "", "", err
	}
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	if len(lines) != 3 {
		return "", "", fmt.Errorf("%s prints text of its own at login, which rsync cannot work with: silence it\n%s", h.name, &out)
	}

	base, bin := lines[1], lines[1]+"/bin/"+hash
	platform := strings.NewReplacer(" ", "/", "x86_64", "amd64", "aarch64", "arm64").Replace(strings.ToLower(lines[0]))
	switch {
	case binary == "" && platform != runtime.GOOS+"/"+runtime.GOARCH:
		return base, "qualitygate", nil
	case lines[2] == "absent":
		err = h.rsync(ctx, filepath.Dir(file), bin, "", "--copy-links", "--chmod=u+x", "./"+filepath.Base(file), h.here()+"qualitygate")
	}
	return base, bin + "/qualitygate", err
}
