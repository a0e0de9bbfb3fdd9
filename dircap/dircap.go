// Package dircap reports directories that hold too many Go files to find one's
// way in.
package dircap

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lint/syntaxrule"
	"github.com/qualitygate/qualitygate/internal/source"
)

// DefaultMaxFilesPerDir is the cap that holds where Options sets none.
const DefaultMaxFilesPerDir = 120

// Options tune the rule. The zero value gives the defaults.
type Options struct {
	// MaxFilesPerDir is the largest number of files that passes.
	MaxFilesPerDir int `yaml:"max-files-per-dir" check:"min=1"`
	// Exclude has globs for files that do not count.
	Exclude []string `yaml:"exclude" check:"glob"`
}

// New returns the dircap analyzer.
func New(opts Options) *analysis.Analyzer {
	limit := cmp.Or(opts.MaxFilesPerDir, DefaultMaxFilesPerDir)
	return syntaxrule.Rule{
		Name:    "dircap",
		Exclude: opts.Exclude,
		Invalid: syntaxrule.NotNegative("dircap.max-files-per-dir", limit),
		Check:   func(s syntaxrule.Scope) syntaxrule.Result { return syntaxrule.Result{Findings: check(s, limit)} },
	}.Analyzer()
}

func check(s syntaxrule.Scope, limit int) []finding.Finding {
	if len(s.Package.Files) <= limit {
		return nil
	}
	files := slices.DeleteFunc(slices.Clone(s.Package.Files), func(f *source.File) bool { return !s.Checks(f) })
	if len(files) <= limit {
		return nil
	}
	return []finding.Finding{{
		Place:   files[0].At(files[0].Syntax().Package),
		Metric:  "files",
		Score:   len(files),
		Limit:   limit,
		Message: fmt.Sprintf("directory has %d Go files, limit %d%s", len(files), limit, largestGroups(files)),
		Remedy:  "move related files into packages of their own",
	}}
}

// largestGroups names the three most common file-name prefixes, which are where
// a directory usually splits.
func largestGroups(files []*source.File) string {
	sizes := map[string]int{}
	for _, f := range files {
		name := f.Name()
		sizes[name[:1+strings.IndexAny(name[1:], "_-.0123456789")]]++
	}
	prefixes := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int {
		return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b))
	})
	var groups []string
	for _, prefix := range prefixes[:min(3, len(prefixes))] {
		// Two files are just a source and its test.
		if sizes[prefix] > 2 {
			groups = append(groups, fmt.Sprintf("%s* (%d)", prefix, sizes[prefix]))
		}
	}
	if groups == nil {
		return ""
	}
	return "; its largest groups are " + strings.Join(groups, ", ")
}
