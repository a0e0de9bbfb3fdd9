package reuse

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// An input is something outside of Go source that tests depend on.
type input struct {
	Kind inputKind
	// Name is that of a variable, or a path, which is relative to the project if it
	// lies in the repository.
	Name string `json:",omitempty"`
}

type inputKind uint8

const (
	opened   inputKind = iota // the content of a file, or the names in a directory
	statted                   // whether a file exists, and its kind and size
	embedded                  // the files of a go:embed pattern
	variable
	allVariables
	allData
	allSource
)

// reason says in words that the input has changed.
func (in input) reason() string {
	switch in.Kind {
	case variable:
		return "$" + in.Name + " changed"
	case allVariables:
		return "the environment changed, and it may read any variable"
	case allData, allSource:
		return "the module changed, and it may read any file or start a program"
	}
	return in.Name + " changed"
}

// A state is what an input holds.
type state struct {
	key cache.Key
	// modified is the latest time at which one of its files was written.
	modified time.Time
	sight    sight
}

// sessionVariable matches the variables that differ between two shells or two CI
// jobs. They count only for tests that are seen to read them.
var sessionVariable = regexp.MustCompile(`^(_|PWD|OLDPWD|SHLVL|WINDOWID|COLUMNS|LINES|INVOCATION_ID|JOURNAL_STREAM|` +
	`(QUALITYGATE|GITHUB|RUNNER|ACTIONS|CI|BUILDKITE|CIRCLE|BUILD|SSH|TERM_SESSION|ITERM|TMUX|VSCODE|HYPERFINE)_\w+)=`)

// stateOf looks at an input.
func (t *Tree) stateOf(in input) state {
	path := source.Abs(t.project.Dir, filepath.FromSlash(in.Name))
	isGo := func(path string) bool { return filepath.Ext(path) == ".go" }
	switch in.Kind {
	case opened, statted:
		return t.fileState(path, in.Kind == opened)
	case embedded:
		dir, pattern, _ := strings.Cut(in.Name, ": ")
		dir = filepath.Join(t.project.Dir, dir)
		matches, _ := fs.Glob(os.DirFS(dir), strings.TrimPrefix(pattern, "all:")) // the go command checks the pattern
		for i, match := range matches {
			matches[i] = filepath.Join(dir, match)
		}
		return t.walk(matches, func(string) bool { return true })
	case variable:
		value, set := os.LookupEnv(in.Name)
		return t.textState(value, fmt.Sprint(set))
	case allVariables:
		return t.textState(slices.DeleteFunc(slices.Sorted(slices.Values(os.Environ())), sessionVariable.MatchString)...)
	}

	all := t.walk(t.roots(), func(path string) bool { return isGo(path) == (in.Kind == allSource) })
	if in.Kind == allSource { // a child may have hits in any file that has probes
		hash := cache.NewHash().Key(all.key)
		for _, f := range t.scope.Files {
			hash.Strings(f.Key, f.Hash)
		}
		all.key = hash.Sum()
	}
	return all
}

// textState leaves out where the checkout is.
func (t *Tree) textState(texts ...string) state {
	text := strings.ReplaceAll(strings.Join(texts, "\x00"), t.project.Dir, "\x00")
	return state{key: cache.NewHash(text).Sum()}
}

// roots gives the directory of the project, and those of local modules outside of it.
func (t *Tree) roots() []string {
	outside := slices.DeleteFunc(slices.Sorted(maps.Values(t.modules)), func(dir string) bool { return source.Within(t.project.Dir, dir) })
	return append(outside, t.project.Dir)
}

// fileState leaves out times, which differ between checkouts.
func (t *Tree) fileState(path string, content bool) state {
	info, err := os.Stat(path)
	if err != nil {
		return t.missingState(path)
	}

	s := state{modified: info.ModTime()}
	hash := cache.NewHash(info.Mode().Type().String(), fmt.Sprint(info.Mode()&0o100))
	switch {
	case info.IsDir() && content:
		entries, _ := os.ReadDir(path) // a test that cannot read it sees none either
		for _, entry := range entries {
			if !t.isOutput(filepath.Join(path, entry.Name())) {
				hash.Strings(entry.Name(), entry.Type().String())
			}
		}
	case !info.Mode().IsRegular():
		s.modified = time.Time{}
	case content:
		text, _ := os.ReadFile(path)
		hash.Bytes(text)
		s.sight = sightOfFile(path, info, text)
	default:
		hash.Strings(fmt.Sprint(info.Size()))
	}
	s.key = hash.Sum()
	return s
}

// missingState takes a file of the project for modified along with its directory,
// since a test may have read and then removed it.
func (t *Tree) missingState(path string) state {
	if info, err := os.Stat(filepath.Dir(path)); err == nil && source.Within(t.project.Dir, path) {
		return state{modified: info.ModTime()}
	}
	return state{}
}

// sightOfFile says what follows from a test's opening a file. The log shows the
// start of a program as an opening too.
func sightOfFile(path string, info fs.FileInfo, text []byte) sight {
	if info.Mode()&0o111 != 0 || slices.Contains([]string{".exe", ".com", ".bat", ".cmd"}, strings.ToLower(filepath.Ext(path))) {
		return seesModule
	}
	if position.Match(text) {
		return seesLines
	}
	return 0
}

// walk gives the state of the chosen files under some paths.
func (t *Tree) walk(roots []string, chosen func(path string) bool) state {
	var all state
	hash := cache.NewHash()
	for _, root := range roots {
		// A file that cannot be reached is the same to a test as one that is not there.
		resolved := source.Resolved(root)
		_ = filepath.WalkDir(resolved, func(path string, entry fs.DirEntry, err error) error {
			path = root + strings.TrimPrefix(path, resolved)
			if err != nil || entry.IsDir() {
				return t.enter(path)
			}
			if !chosen(path) || t.isOutput(path) || entry.Name() == ".git" {
				return nil
			}

			one := t.fileState(path, true)
			hash.Strings(source.Rel(t.project.Dir, path)).Key(one.key)
			if one.modified.After(all.modified) {
				all.modified = one.modified
			}
			return nil
		})
	}
	all.key = hash.Sum()
	return all
}

// enter keeps a walk out of git's directory and of caches that lie in the project.
func (t *Tree) enter(dir string) error {
	if filepath.Base(dir) == ".git" || slices.Contains(t.settled, dir) {
		return fs.SkipDir
	}
	return nil
}

func (t *Tree) isOutput(path string) bool { return slices.Contains(t.Outputs, path) }
