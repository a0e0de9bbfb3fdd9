package scratch

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
)

// removeScript takes input that ends without a line for our death. The commands
// in the directory are being killed just then, so it tries again.
const removeScript = `read _ && exit
for try in 1 2 3; do chmod -R u+rwX "$1"; rm -rf "$1"; sleep 1; [ -e "$1" ] || exit; done`

// reapScript looks again, since a process may have forked as it was killed.
const reapScript = `read _
for try in 1 2 3 4 5; do
	found=$(grep -lszxF -e "$1" /proc/[0-9]*/environ); [ -n "$found" ] || exit
	for file in $found; do file=${file#/proc/}; kill -s KILL "${file%/environ}"; done
done`

// Reap has the processes killed that were started with a NAME=value in their
// environment, when reap is called or this process dies. That reaches daemons,
// which have left their process group. It takes Linux's /proc to find them.
func Reap(mark string) (reap func()) { return watch(reapScript, mark) }

// watch starts a small shell that waits for its input to end. finish sends it a
// line first, which our death does not. Without /bin/sh, as on Windows, there is no watcher.
func watch(script, argument string) (finish func()) {
	watcher := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; "+script, "sh", argument)
	watcher.Dir, watcher.Env = "/", []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	Detach(watcher)

	wait, life := io.Pipe()
	watcher.Stdin = io.MultiReader(wait, strings.NewReader("\n"))
	_ = watcher.Start()
	return sync.OnceFunc(func() {
		life.Close()
		_ = watcher.Wait()
	})
}
