package outline_test

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"testing"

	"github.com/qualitygate/qualitygate/dupdetect/internal/outline"
)

func TestTokensAreThoseOfTheScanner(t *testing.T) {
	units := 0
	for _, dir := range []string{"go/types", "net/http", "slices", "sync/atomic", "reflect"} {
		names, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", dir, "*.go"))
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			file := parse(t, text)
			for _, u := range outline.Of(file).Units {
				code := text[u.Pos-file.FileStart : u.End-file.FileStart]
				if units++; int(u.Whole.Tokens) != scan(code) {
					t.Fatalf("%s: %d tokens, want %d, in\n%s", name, u.Whole.Tokens, scan(code), code)
				}
			}
		}
	}
	if units < 10000 {
		t.Errorf("only %d units were compared", units)
	}
}

func parse(t *testing.T, text []byte) *ast.File {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func scan(code []byte) (tokens int) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, 0)
	for previous := token.ILLEGAL; ; {
		_, tok, _ := s.Scan()
		closes := tok == token.RPAREN || tok == token.RBRACE || tok == token.RBRACK
		if tok == token.EOF {
			return tokens
		}
		if tok != token.SEMICOLON && (previous != token.COMMA || !closes) {
			tokens++
		}
		previous = tok
	}
}
