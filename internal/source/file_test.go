package source_test

import (
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/source"
)

func file(t *testing.T, text string) *source.File {
	t.Helper()
	return open(t, map[string]string{"a.go": text}).Files[0]
}

func TestSyntaxEndsBeforeTheFirstFault(t *testing.T) {
	nest := func(open, core, closing string, depth int) string {
		return strings.Repeat(open, depth) + core + strings.Repeat(closing, depth)
	}
	sum := strings.Repeat("+1", 60_000)
	for _, c := range []struct{ name, code, want string }{
		{"blocks at the limit", "func f() " + nest("{", "{}", "}", 999) + "; var b = []T{" + strings.Repeat("{},", 2000) + "}", ""},
		{"blocks", "func f() " + nest("{", "", "}", 1001), "a.go:3:1: the declaration nests braces more than 1000 deep"},
		{"literals", "var b = T" + nest("{", "", "}", 1001), "a.go:3:1: the declaration nests braces"},
		{"types", "type T " + nest("struct{ a interface{ b() ", "", "}}", 501), "a.go:3:1: the declaration nests braces"},
		{"a long sum", "var b = 1" + sum, ""},
		{"a sum of sums", "var b = (1" + sum + ")" + sum, "a.go:3:1: the declaration nests syntax more than 100000 deep"},
		{"too long a sum", "var b = 1" + sum + sum, "syntax error: exceeded max nesting depth"},
		{"errors that //line reorders", "var = 1\n//line a.go:1\nvar = 2", "a.go:3:5: syntax error: expected 'IDENT'"},
		{"Latin-1", "var b = \"caf\xe9\"", "a.go:3:13: syntax error: illegal UTF-8 encoding"},
	} {
		f := file(t, "package m\nvar a int\n"+c.code+"\nvar z int\n")
		if (f.Err() == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(f.Err()), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, f.Err(), c.want)
		}
		if kept := len(f.Syntax().Decls); (kept > 1) != (c.want == "") {
			t.Errorf("%s: %d declarations are kept", c.name, kept)
		}
	}
}

func TestWhatIsNoSourceIsRefusedUnread(t *testing.T) {
	huge, replaced := file(t, "package m\n"), file(t, "package m\n")
	testenv.Must(t, os.Truncate(huge.Path, source.MaxFileSize))
	if text, err := source.Read(huge.Path); len(text) != 32<<20 {
		t.Errorf("a file at the limit is refused: %v", err)
	}
	testenv.Must(t, os.Truncate(huge.Path, source.MaxFileSize+1))
	testenv.Must(t, os.Remove(replaced.Path))
	testenv.Must(t, os.Mkdir(replaced.Path, 0o777))
	for f, want := range map[*source.File]string{huge: ": the file has 33554433 bytes, and the limit is 32 MiB", replaced: ": not a regular file"} {
		if fmt.Sprint(f.Err()) != f.Path+want || f.Syntax().Package.IsValid() {
			t.Errorf("got %v, want %q", f.Err(), want)
		}
	}
}

func TestSymbolAt(t *testing.T) {
	const text = `package m
import "fmt"
// loose

// Its comment.
func (t *T[K]) M() {}
func (t T) N() {}
func () NoReceiver() {}
func (struct{}) NoName() {}
// The group's comment.
const (
	A, B = 1, 2
	C    = 3
	// last
)
type T int
// end`
	f := file(t, text)
	for at, want := range map[string]string{
		"fmt": "", "loose": "", "Its": "(*T).M", "N()": "T.N", "NoReceiver": "NoReceiver", "NoName": "NoName",
		"group": "A", "B =": "A", "3": "C", "last": "", "int": "T", "end": "",
	} {
		if got := source.SymbolAt(f.Syntax(), f.Syntax().FileStart+token.Pos(strings.Index(text, at))); got != want {
			t.Errorf("at %q: got %q, want %q", at, got, want)
		}
	}
}

func TestDeclarationsPassOverWhatDoesNotParse(t *testing.T) {
	syntax, _ := parser.ParseFile(token.NewFileSet(), "", "package m\nimport \"fmt\"\nvar a, b int\nstray\ntype T int\nfunc (*T) M() {}\n", 0)
	var symbols []string
	for _, d := range source.Declarations(syntax) {
		symbols = append(symbols, d.Symbol)
	}
	if got := strings.Join(symbols, " "); got != "a b T (*T).M" {
		t.Errorf("got %s", got)
	}
}

func TestAnOpenCommentSaysNothing(t *testing.T) {
	for _, open := range []string{"/*", "/*/", "/* is a number"} {
		f := file(t, "package m\nvar A int "+open)
		if text := f.Syntax().Comments[0].Text(); text != "" || !strings.Contains(fmt.Sprint(f.Err()), "comment not terminated") {
			t.Errorf("%s: got the text %q and the error %v", open, text, f.Err())
		}
	}
	if text := file(t, "package m\n/* closed */\nstray").Syntax().Comments[0].Text(); text != " closed\n" {
		t.Errorf("got the text %q", text)
	}
}

func TestAByteOrderMarkHasNoColumn(t *testing.T) {
	f := file(t, "\uFEFFpackage m\r\n\r\nvar a int\r\n")
	name, decl := f.At(f.Syntax().Name.Pos()), f.At(f.Syntax().Decls[0].End())
	if name.Column != 9 || decl.Line != 3 || decl.Column != 10 {
		t.Errorf("got %+v and %+v", name, decl)
	}
}
