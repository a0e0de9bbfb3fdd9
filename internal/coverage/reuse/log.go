package reuse

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/source"
)

// LogFlag gives the flag with which a test binary logs what it reads.
func LogFlag(path string) string { return "-test.testlogfile=" + path }

// readLog gives the inputs in a test binary's log, and what else they let it see.
func (t *Tree) readLog(path, dir string) (inputs []input, seen sight) {
	text, _ := os.ReadFile(path)
	lines, complete := strings.CutPrefix(string(text), "# test log\n")
	if !complete { // TestMain has not run the tests, or a child has taken the file over
		return nil, seesModule
	}

	top := source.Top(t.project.Dir)
	var exists memo[string, bool]
	for line := range strings.Lines(lines) {
		verb, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		file := source.Abs(dir, name)
		if verb == "open" && !exists.get(file, func() bool { return source.Exists(file) }) {
			seen |= openedGone
		}

		switch {
		case verb == "getenv":
			inputs = append(inputs, input{variable, name})
		case verb == "chdir":
			dir = name
		case name == os.DevNull: // which os/exec opens for a stream that is not set
			seen |= seesModule
		case t.isSettled(file):
			seen |= t.after.get(input{opened, file}, func() state { return programState(file) }).sight
		default:
			if source.Within(top, file) {
				file = source.Rel(t.project.Dir, file)
			}
			inputs = append(inputs, input{map[string]inputKind{"stat": statted}[verb], file})
		}
	}

	// The go command sets PWD for each package.
	return slices.DeleteFunc(inputs, func(in input) bool { return in == input{variable, "PWD"} }), seen
}

// isSettled reports whether a file is no input: it belongs to the toolchain, to a
// cache or to the system, or the tests have made and removed it.
func (t *Tree) isSettled(file string) bool {
	within := func(dir string) bool { return source.Within(dir, file) }
	if slices.ContainsFunc(t.settled, within) {
		return true
	}
	if slices.ContainsFunc(t.roots(), within) {
		return false
	}
	temp := filepath.Clean(os.TempDir())
	return file == temp || within(temp) && !source.Exists(filepath.Dir(file)) || slices.ContainsFunc([]string{"/proc", "/sys", "/dev"}, within)
}

// programState says only whether a file is a program, such as the go command.
func programState(file string) state {
	if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
		return state{sight: sightOfFile(file, info, nil)}
	}
	return state{}
}
