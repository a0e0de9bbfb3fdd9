// Package merge reads coverage data of any kind from files and directories, and
// makes one whole of it.
package merge

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/coverage/profile"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
	"github.com/qualitygate/qualitygate/internal/sys/progress"
	"github.com/qualitygate/qualitygate/internal/sys/scratch"
)

// A Request says what to merge.
type Request struct {
	// Paths are files, directories and globs, from the working directory.
	Paths []string
	// Flags are the build flags that plain data was made with.
	Flags    scope.Flags
	Progress *progress.Line
}

// A Result is the merged data.
type Result struct {
	Data *record.Data
	// Skipped counts the blocks of packages that were not asked for.
	Skipped int
}

type merger struct {
	Request
	scope *scope.Scope
	data  *record.Data
	// build and profiles are made at the first plain profile. Our own data needs no
	// go command.
	build    func() (*scope.Build, error)
	profiles *profile.Sources
	// named has the files of our own data, by the context that it was made in.
	named map[record.Context]map[string]bool
	// entered has the real paths of directories, to which links may lead back.
	entered map[string]bool
}

// Read merges the data at the paths.
func Read(ctx context.Context, s *scope.Scope, req Request) (Result, error) {
	m := &merger{Request: req, scope: s, data: &record.Data{}, named: map[record.Context]map[string]bool{}, entered: map[string]bool{}}
	m.build = sync.OnceValues(func() (*scope.Build, error) { return s.Build(ctx, req.Flags) })

	// Every bad file is reported, so that one round fixes them all.
	var errs []error
	for _, pattern := range req.Paths {
		errs = append(errs, m.readPattern(ctx, pattern))
	}
	if err := errors.Join(errs...); err != nil {
		return Result{}, err
	}

	res := Result{Data: m.data}
	found := slices.ContainsFunc(s.Files, func(f *scope.File) bool { return m.data.Files[f.Key].Hash != "" })
	if m.profiles != nil && m.profiles.HasBlocks() {
		plain, inScope := m.profiles.Data()
		if err := m.data.Add(plain); err != nil {
			return Result{}, err
		}
		res.Skipped, found = m.profiles.Skipped, found || inScope
	}
	if !found {
		return Result{}, fmt.Errorf("no data: nothing in %s is of these packages", strings.Join(req.Paths, ", "))
	}

	m.missUnselected()
	return res, nil
}

// missUnselected counts a file as missed if the runs that have it rule it out, and
// a run of other packages would have built it.
func (m *merger) missUnselected() {
	for platform, named := range m.named {
		for _, f := range m.scope.Files {
			states := m.data.Files[f.Key].States
			if named[f.Key] || !item.AllUnbuilt(states) || !f.BuiltIn(platform) {
				continue
			}
			for i, state := range states {
				if state == item.Unbuilt {
					states[i] = item.Missed
				}
			}
		}
	}
}

func (m *merger) readPattern(ctx context.Context, pattern string) error {
	paths, err := Expand(m.scope.Set.Dir, pattern)
	if err != nil {
		return err
	}

	var errs []error
	for _, path := range paths {
		errs = append(errs, m.read(ctx, path))
	}
	return errors.Join(errs...)
}

func (m *merger) read(ctx context.Context, path string) error {
	if err := ctx.Err(); err != nil {
		return err
	}

	m.Progress.Set("reading %s", source.Rel(m.scope.Set.Dir, path))
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return m.readDir(ctx, path)
	}
	return m.readFile(ctx, path, path)
}

// readFile reads a profile or our own data, and says that it is from origin.
func (m *merger) readFile(ctx context.Context, path, origin string) error {
	f, err := os.Open(path)
	if err != nil {
		return finding.Problemf(origin, 0, "%v", errors.Unwrap(err))
	}
	defer f.Close()
	// Closing the file ends a read that waits on a pipe.
	defer context.AfterFunc(ctx, func() { f.Close() })()

	text := bufio.NewReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)))
	start, _ := text.Peek(text.Size()) // the next read returns the same error
	if bytes.HasPrefix(bytes.TrimSpace(start), []byte("{")) {
		return m.readOwn(origin, text)
	}

	if m.profiles == nil {
		b, err := m.build()
		if err != nil {
			return err
		}
		m.profiles = profile.NewSources(m.scope, b)
	}
	return m.profiles.Read(origin, text)
}

func (m *merger) readOwn(path string, text io.Reader) error {
	data, err := record.Decode(path, text)
	if err != nil {
		return err
	}
	if err := m.scope.Fits(data); err != nil {
		return finding.Problemf(path, 0, "%v", err)
	}
	if err := m.data.Add(data); err != nil {
		return finding.Problemf(path, 0, "%v", err)
	}

	for _, r := range data.Runs {
		if m.named[r.Context] == nil {
			m.named[r.Context] = map[string]bool{}
		}
		for key := range data.Files {
			m.named[r.Context][key] = true
		}
	}
	return nil
}

// counterFile matches the files of a GOCOVERDIR, and those that a killed program
// has left unfinished.
var counterFile = regexp.MustCompile(`^(tmp\.)?cov(meta|counters)\.`)

// readDir reads a GOCOVERDIR, or a directory of downloaded files, or one that is both.
func (m *merger) readDir(ctx context.Context, dir string) error {
	resolved := source.Resolved(dir)
	if m.entered[resolved] {
		return nil
	}
	m.entered[resolved] = true

	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), ".") })
	if len(entries) == 0 {
		return finding.Problemf(dir, 0, "the directory holds no coverage data")
	}

	var errs []error
	binary := false
	for _, e := range entries {
		if counterFile.MatchString(e.Name()) {
			binary = true
		} else {
			errs = append(errs, m.read(ctx, filepath.Join(dir, e.Name())))
		}
	}
	if binary {
		errs = append(errs, m.readBinary(ctx, dir))
	}
	return errors.Join(errs...)
}

// readBinary has Go's tool turn its counters into a profile.
func (m *merger) readBinary(ctx context.Context, dir string) error {
	temp, err := scratch.New()
	if err != nil {
		return err
	}
	defer temp.Close()

	text := filepath.Join(temp.Path, "profile")
	// The tool would split the directory's path at its commas.
	if _, err := (gocmd.Command{Dir: dir}).Output(ctx, "tool", "covdata", "textfmt", "-i=.", "-o="+text); err != nil {
		return finding.Problemf(dir, 0, "%v", err)
	}
	if err := m.readFile(ctx, text, dir); err != nil {
		p := finding.Problems(err)[0]
		p.Line = 0 // of a file that the user never had
		return p
	}
	return nil
}
