// Package doclinks checks a project's documentation without the network: the
// links, images, anchors and front matter of Markdown, and Go's doc links.
package doclinks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/release"
	"github.com/qualitygate/qualitygate/internal/release/tree"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A site is a repository as GitHub shows it.
type site struct {
	tree *tree.Tree
	// entries has each file and directory by its path from the top, which is ".".
	entries map[string]tree.File
	// folded gives each path by its foldPath.
	folded func() map[string]string
	// pages parses a Markdown file, once.
	pages map[string]func() (*page, error)
}

// Check reads those of t's files that are given. The globs of opts lead from base.
func Check(ctx context.Context, t *tree.Tree, files []tree.File, opts release.Docs, base string) (release.Result, error) {
	s, index := newSite(ctx, t), newPackageIndex(ctx, t)
	var pages, code []tree.File
	var rels []string
	for _, f := range files {
		switch rel := f.Path[len(t.Prefix):]; {
		case f.Kind == tree.Symlink || tree.Under(rel, "testdata", "vendor", "node_modules"):
		case s.pages[f.Path] != nil:
			pages, rels = append(pages, f), append(rels, source.Rel(base, f.Abs))
		case documented(rel) && !source.PassedOver(rel):
			code = append(code, f)
		}
	}

	type outcome struct {
		release.Result
		err error
	}

	result := release.Result{Detail: spelling.Count(len(pages), "Markdown file") + ", " + spelling.Count(len(code), "Go file")}
	var errs []error
	for _, o := range parallel.Map(slices.Concat(pages, code), func(f tree.File) (o outcome) {
		if s.pages[f.Path] != nil {
			o.err = s.check(f, requiredKeys(opts.FrontMatter, source.Rel(base, f.Abs)), &o.Result)
		} else {
			o.err = index.check(f, &o.Result)
		}
		return o
	}) {
		result.Findings, result.Warnings = append(result.Findings, o.Findings...), append(result.Warnings, o.Warnings...)
		errs = append(errs, o.err)
	}

	for _, pattern := range glob.Unmatched(slices.Collect(maps.Keys(opts.FrontMatter)), rels) {
		result.Warnings = append(result.Warnings, fmt.Sprintf("release.docs.front-matter: %q matches no Markdown file%s", pattern, glob.Hint(pattern, rels)))
	}

	slices.Sort(result.Warnings)
	result.Warnings = slices.Compact(result.Warnings)
	return result, errors.Join(errs...)
}

func newSite(ctx context.Context, t *tree.Tree) *site {
	s := &site{tree: t, entries: map[string]tree.File{".": {}}, pages: map[string]func() (*page, error){}}
	for _, f := range t.All {
		s.entries[f.Path] = f
		for dir := path.Dir(f.Path); dir != "."; dir = path.Dir(dir) {
			s.entries[dir] = tree.File{}
		}
		if ext := strings.ToLower(path.Ext(f.Path)); (ext == ".md" || ext == ".markdown") && f.Kind != tree.Symlink && f.Kind != tree.Submodule {
			s.pages[f.Path] = sync.OnceValues(func() (*page, error) { return readPage(ctx, t, f) })
		}
	}

	s.folded = sync.OnceValue(func() map[string]string {
		folded := map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(s.entries)) {
			folded[foldPath(name)] = name
		}
		return folded
	})
	return s
}

// read gives a file's text as UTF-8 without a byte order mark.
func read(ctx context.Context, t *tree.Tree, f tree.File, limit int) ([]byte, error) {
	var text []byte
	err := t.Read(ctx, f, func(content io.Reader) (err error) {
		text, err = io.ReadAll(io.LimitReader(transform.NewReader(content, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
		return err
	})
	if err != nil {
		return nil, finding.Problemf(f.Abs, 0, "cannot read it: %v", err)
	}

	if len(text) > limit {
		return nil, finding.Problemf(f.Abs, 0, "the file is larger than %d MiB: split it, or list it in release.docs.exclude", limit>>20)
	}
	return text, nil
}

func (s *site) check(f tree.File, keys []string, result *release.Result) error {
	p, err := s.pages[f.Path]()
	if err != nil {
		return err
	}

	add := func(offset int, wrong fault) {
		if wrong != (fault{}) {
			line, column := p.position(offset)
			result.Add(finding.Place{File: f.Abs, Line: line, Column: column}, wrong.metric, wrong.message, wrong.remedy)
		}
	}
	add(0, p.lacks(keys))
	for _, l := range p.links {
		add(l.offset, s.follow(f.Path, l))
	}
	return nil
}

func readPage(ctx context.Context, t *tree.Tree, f tree.File) (*page, error) {
	text, err := read(ctx, t, f, maxPage)
	if err != nil {
		return nil, err
	}
	endLines(text)
	if err := checkLines(f.Abs, text); err != nil {
		return nil, err
	}
	return parsePage(f.Abs, text)
}
