package depguard

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/qualitygate/qualitygate/internal/rule"
)

// standardRoots are the directories of GOROOT/src, for which $gostd stands.
var standardRoots = strings.Fields(`
	archive arena bufio builtin bytes cmd cmp compress container context crypto database debug embed
	encoding errors expvar flag fmt go hash html image index internal io iter log maps math mime net os
	path plugin reflect regexp runtime simd slices sort strconv strings structs sync syscall testdata
	testing text time unicode unique unsafe vendor weak`)

// A list says which packages some files may import.
type list struct {
	name, mode      string
	files, notFiles []glob.Glob
	// allow and deny are sorted prefixes. One that ends in $ is a whole path.
	allow, deny []string
	advice      map[string]string
}

func newList(name string, s listSettings, env rule.Env) (*list, error) {
	l := &list{name: name, mode: strings.ToLower(s.Mode), advice: map[string]string{}}
	if !slices.Contains([]string{"", "original", "strict", "lax"}, l.mode) {
		return nil, fmt.Errorf("list-mode: want original, strict or lax, not %q", s.Mode)
	}
	if err := l.addFiles(s.Files, env); err != nil {
		return nil, err
	}

	for _, entry := range s.Allow {
		l.allow = append(l.allow, expand(entry)...)
	}
	slices.Sort(l.allow)
	for _, entry := range s.Deny {
		for _, prefix := range expand(entry.Pkg) {
			l.advice[prefix] = strings.TrimSpace(entry.Desc)
		}
	}
	l.deny = slices.Sorted(maps.Keys(l.advice))

	entries := slices.Concat(l.allow, l.deny)
	if len(entries) == 0 {
		return nil, errors.New("the rule needs an allow or a deny list")
	}
	if slices.Contains(entries, "") {
		return nil, errors.New("an entry names no package")
	}
	return l, nil
}

func expand(entry string) []string {
	if entry == "$gostd" {
		return standardRoots
	}
	return []string{entry}
}

// addFiles compiles globs for absolute paths. One that begins with ! takes files out.
func (l *list) addFiles(patterns []string, env rule.Env) error {
	variables := strings.NewReplacer(
		"${base-path}", glob.QuoteMeta(filepath.ToSlash(env.Base)),
		"${config-path}", glob.QuoteMeta(filepath.ToSlash(env.ConfigDir)))
	for _, written := range patterns {
		pattern, negated := strings.CutPrefix(written, "!")
		switch pattern {
		case "$all":
			pattern = "**/*.go"
		case "$test":
			pattern = "**/*_test.go"
		}

		compiled, err := glob.Compile(variables.Replace(pattern), '/')
		if err != nil {
			return fmt.Errorf("files: %q is not a valid glob: %w", written, err)
		}
		if negated {
			l.notFiles = append(l.notFiles, compiled)
		} else {
			l.files = append(l.files, compiled)
		}
	}
	return nil
}

func (l *list) covers(path string) bool {
	matches := func(g glob.Glob) bool { return g.Match(path) }
	return (l.files == nil || slices.ContainsFunc(l.files, matches)) && !slices.ContainsFunc(l.notFiles, matches)
}

// allows checks an import, and gives the advice of the deny entry that it matches.
func (l *list) allows(path string) (allowed bool, advice string) {
	allow, deny := match(l.allow, path), match(l.deny, path)
	switch l.mode {
	case "strict":
		allowed = len(allow) > len(deny)
	case "lax":
		allowed = deny == "" || len(allow) > len(deny)
	default:
		allowed = deny == "" && (allow != "" || l.allow == nil)
	}
	return allowed, l.advice[deny]
}

// match gives the entry that a path matches, or "".
//
// Like golangci-lint 2.15.0, it tries only the last entry that does not sort after
// the path. So "io/fs" keeps an entry "io" beside it from matching io/ioutil.
func match(sorted []string, path string) string {
	i, _ := slices.BinarySearchFunc(sorted, path, func(entry, path string) int {
		if strings.TrimSuffix(entry, "$") > path {
			return 1
		}
		return -1
	})
	if i == 0 {
		return ""
	}

	entry := sorted[i-1]
	host, _, _ := strings.Cut(path, "/")
	switch {
	case entry == path+"$":
		return entry
	case !strings.ContainsAny(entry, "./") && strings.Contains(host, "."):
		return "" // "go" is for go/ast, and not for go.uber.org/zap
	case strings.HasPrefix(path, entry):
		return entry
	}
	return ""
}
