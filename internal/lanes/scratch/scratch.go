// Package scratch sees to it that a temporary directory goes when this process
// does, even by SIGKILL.
package scratch

import (
	"os/exec"
)

// watchScript waits for its input to end, which without a word means our death.
// The commands in the directory are being killed just then, so it tries again.
const watchScript = `trap '' HUP INT TERM; read _ && exit
for try in 1 2 3; do chmod -R u+rwX "$1"; rm -rf "$1"; sleep 1; [ -e "$1" ] || exit; done`

// Watch has dir removed if this process dies before it calls dismiss. Where there
// is no /bin/sh, as on Windows, it does nothing.
func Watch(dir string) (dismiss func()) {
	watch := exec.Command("/bin/sh", "-c", watchScript, "sh", dir)
	watch.Dir = "/"
	Detach(watch)
	life, err := watch.StdinPipe()
	if err != nil || watch.Start() != nil {
		return func() {}
	}
	return func() {
		_, _ = life.Write([]byte("\n"))
		_ = watch.Wait()
	}
}
