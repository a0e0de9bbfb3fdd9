package instrument

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/probe"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// An embed is a //go:embed directive that may name a Go file. The overlay holds
// for embedding too, so the program would get that file with its probes.
type embed struct {
	file     *source.File
	comment  *ast.Comment
	patterns []string
	// single is set for a string or a []byte, which does not know its file's name.
	single bool
}

// findEmbeds looks in the selected packages, whose tests are the ones that run.
func findEmbeds(set *source.Set) []embed {
	files := source.Files(set.Selected)
	found := parallel.Map(files, func(f *source.File) (embeds []embed) {
		// Most files are tests that need not be parsed. The go command reports one that
		// cannot be read.
		if text, _ := os.ReadFile(f.Path); !bytes.Contains(text, []byte("//go:embed")) {
			return nil
		}

		for _, group := range f.Syntax().Comments {
			for _, c := range group.List {
				if d, ok := ast.ParseDirective(c.Slash, c.Text); ok && d.Tool == "go" && d.Name == "embed" {
					embeds = append(embeds, newEmbed(f, c, d))
				}
			}
		}
		return embeds
	})
	return slices.Concat(found...)
}

func newEmbed(f *source.File, c *ast.Comment, d ast.Directive) embed {
	e := embed{file: f, comment: c}
	args, _ := d.ParseArgs() // the compiler checks them
	for _, arg := range args {
		e.patterns = append(e.patterns, strings.TrimPrefix(arg.Arg, "all:"))
	}

	// The directive is about the next variable.
	for n := range ast.Preorder(f.Syntax()) {
		if spec, ok := n.(*ast.ValueSpec); ok && spec.Pos() > c.Pos() {
			e.single = slices.Contains([]string{"string", "[]byte"}, types.ExprString(spec.Type))
			break
		}
	}
	return e
}

// holds reports whether the directive embeds the file, or a directory that has it.
func (e embed) holds(f *source.File) bool {
	for rel := source.Rel(e.file.Package.Dir, f.Path); filepath.IsLocal(rel) && rel != "."; rel = path.Dir(rel) {
		for _, pattern := range e.patterns {
			if ok, _ := path.Match(pattern, rel); ok {
				return true
			}
		}
	}
	return false
}

// keepOriginals points a directive that embeds a file with probes at the file on
// disk, under another name. A file system would show that name, so it cannot be helped.
func (o *Overlay) keepOriginals(embeds []embed) {
	probed := slices.SortedFunc(maps.Keys(o.edits), func(a, b *source.File) int { return strings.Compare(a.Path, b.Path) })
	for _, e := range embeds {
		i := slices.IndexFunc(probed, e.holds)
		if i < 0 {
			continue
		}

		if _, theirs := o.replace[e.file.Path]; theirs || !e.single {
			o.Warnings = append(o.Warnings, fmt.Sprintf("%s:%d embeds %s, and the tests see it with its probes: add it to coverage.exclude if they mind",
				source.Rel(o.scope.Set.Dir, e.file.Path), e.file.At(e.comment.Pos()).Line, source.Rel(o.scope.Set.Dir, probed[i].Path)))
			continue
		}

		alias := probed[i].Path + ".original"
		o.redirect(alias, probed[i].Path)
		o.edits[e.file] = append(o.edits[e.file], probe.Edit{Pos: e.comment.Pos(), End: e.comment.End(),
			Text: "//go:embed " + strconv.Quote(source.Rel(e.file.Package.Dir, alias))})
	}
}
