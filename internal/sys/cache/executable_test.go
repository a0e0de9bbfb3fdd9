package cache_test

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

func TestBuildsDifferWithOrWithoutABuildID(t *testing.T) {
	if os.Getenv("PRINT_KEY") != "" {
		fmt.Println(cache.Executable())
		return
	}
	if runtime.GOOS != "linux" {
		t.Skip("other systems may refuse to run an edited program")
	}
	self, err := os.ReadFile("/proc/self/exe")
	testenv.Must(t, err)
	program, err := elf.NewFile(bytes.NewReader(self))
	testenv.Must(t, err)
	note, err := program.Section(".note.go.buildid").Data()
	testenv.Must(t, err)
	id := bytes.TrimRight(note[16:], "\x00")
	keyOf := func(newID []byte, tail string) string {
		path := filepath.Join(t.TempDir(), "program")
		testenv.Must(t, os.WriteFile(path, append(bytes.ReplaceAll(self, id, newID), tail...), 0o777))
		cmd := exec.CommandContext(t.Context(), path, "-test.run="+t.Name())
		cmd.Env = []string{"PRINT_KEY=1"}
		out, err := cmd.Output()
		testenv.Must(t, err)
		return string(out)
	}
	none := bytes.Repeat([]byte(" "), len(id))
	if keyOf(id, "") != keyOf(id, "a signature") || keyOf(id, "") == keyOf(bytes.ToLower(id), "") {
		t.Error("the key does not follow the build ID")
	}
	if keyOf(none, "one") == keyOf(none, "two") {
		t.Error("two builds without an ID have one key")
	}
}
