package fix

import (
	"bytes"
	"context"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"strings"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
)

// format does for an edited file what an editor would on saving it. It repairs
// the imports and runs gofmt, and keeps the file's line ends and byte order mark.
func (p *Planner) format(ctx context.Context, f *source.File, text []byte) ([]byte, error) {
	fset := token.NewFileSet()
	syntax, err := parse(fset, f.Name(), text)
	if err != nil {
		return nil, Broken{err}
	}

	changed, err := p.repairImports(ctx, f, text, fset, syntax)
	if err != nil {
		return nil, err
	}
	if !changed && !formatted(f.Text()) {
		return text, nil // formatting it would bury the fix
	}

	var out bytes.Buffer
	if bom.Has(text) {
		out.WriteString(bom.Mark)
	}
	if err := format.Node(&out, fset, syntax); err != nil {
		return nil, err
	}
	return []byte(lineEndsOf(f.Text()).Replace(out.String())), nil
}

func parse(fset *token.FileSet, name string, text []byte) (*ast.File, error) {
	return parser.ParseFile(fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
}

// lineEndsOf gives other text the line ends that a file has.
func lineEndsOf(text []byte) *strings.Replacer {
	end := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		end = "\r\n"
	}
	return strings.NewReplacer("\r\n", end, "\n", end)
}

// formatted reports whether gofmt would leave a file that parses as it is.
func formatted(text []byte) bool {
	text = bytes.ReplaceAll(bom.Trim(text), []byte("\r\n"), []byte("\n"))
	clean, _ := format.Source(text)
	return bytes.Equal(clean, text)
}
