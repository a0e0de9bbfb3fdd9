package reuse

import (
	"cmp"
	"encoding/binary"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// A stream gathers tokens, less those that only layout puts there.
type stream struct {
	tokens, lines []byte
	// pending is a comma or semicolon that counts unless a bracket closes after it.
	pending token.Token
}

func (s *stream) add(tok token.Token, text string) {
	if tok == token.COMMA || tok == token.SEMICOLON {
		s.pending = tok
		return
	}
	if tok != token.RPAREN && tok != token.RBRACE && tok != token.EOF {
		s.tokens = append(s.tokens, byte(s.pending))
	}
	s.pending = token.ILLEGAL
	s.tokens = append(binary.AppendUvarint(append(s.tokens, byte(tok)), uint64(len(text))), text...)
}

func (s *stream) key() cache.Key { return cache.NewHash().Bytes(s.tokens).Sum() }

func (s *stream) code() code {
	return code{Tokens: s.key(), Lines: cache.NewHash().Bytes(s.lines).Sum()}
}

// A span sends the tokens of a part of the file to a stream.
type span struct {
	from, to token.Pos
	stream   *stream
	// runs is set for code that can be on a stack, and example where comments are its output.
	runs, example bool
}

// readByTools matches the comments that the go command or the compiler reads.
var readByTools = regexp.MustCompile(`^(//go:|//line |/\*line |//export |//extern |//\s*\+build)`)

// fingerprint hashes the tokens of a file.
func fingerprint(f sourceFile, file *token.File, tree *ast.File, functions []Function) *fileSummary {
	rest := &stream{}
	bodies, signatures := map[string]*stream{}, map[string]*stream{}
	var inner []span
	for _, fn := range functions {
		if fn.Node == nil {
			continue
		}
		body := item.Body(fn.Node)
		bodies[fn.Name] = &stream{}
		inner = append(inner, span{from: body.Pos(), to: body.End(), stream: bodies[fn.Name], runs: true})
		if decl, ok := fn.Node.(*ast.FuncDecl); ok && isPlain(decl) {
			signatures[fn.Name] = &stream{}
			inner = append(inner, span{from: decl.Pos(), to: body.Pos(), stream: signatures[fn.Name]})
		}
	}
	slices.SortFunc(inner, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	scan(f.text, file, inner, declarations(tree, rest), rest)

	// The comment above import "C" is code, and no probe says whether a file has any.
	rest.add(token.IDENT, map[bool]string{true: "probed"}[f.probed])
	if slices.ContainsFunc(tree.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }) {
		rest.add(token.COMMENT, string(f.text))
	}

	one := &fileSummary{Rest: rest.code(), Bodies: map[string]*code{}, Signatures: map[string]cache.Key{}}
	for name, body := range bodies {
		one.Bodies[name] = new(body.code())
	}
	for name, signature := range signatures {
		one.Signatures[name] = signature.key()
	}
	return one
}

// isPlain reports whether only code that names a function can tell that it exists.
// A method may satisfy an interface, init runs unasked, and min would hide the built-in.
func isPlain(fn *ast.FuncDecl) bool {
	return fn.Recv == nil && fn.Name.Name != "init" && types.Universe.Lookup(fn.Name.Name) == nil && !hasDirective(fn.Doc)
}

func hasDirective(doc *ast.CommentGroup) bool {
	return doc != nil && slices.ContainsFunc(doc.List, func(c *ast.Comment) bool { return readByTools.MatchString(c.Text) })
}

// declarations gives the spans of the declarations that hold code.
func declarations(tree *ast.File, rest *stream) []span {
	var spans []span
	for _, decl := range tree.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
			spans = append(spans, span{fn.Body.Pos(), fn.End(), rest, true, strings.HasPrefix(fn.Name.Name, "Example")})
		}
		if gen, ok := decl.(*ast.GenDecl); ok && gen.Tok == token.VAR {
			spans = append(spans, span{from: gen.Pos(), to: gen.End(), stream: rest, runs: true})
		}
	}
	return spans
}

// scan gives each token to the inner span that has it, or the outer one, or the rest.
func scan(text []byte, file *token.File, inner, outer []span, rest *stream) {
	var s scanner.Scanner
	s.Init(file, text, nil, scanner.ScanComments)
	for tok := token.ILLEGAL; tok != token.EOF; {
		var pos token.Pos
		var literal string
		pos, tok, literal = s.Scan()

		at := cmp.Or(spanAt(&inner, pos), spanAt(&outer, pos), span{stream: rest})
		if tok == token.COMMENT && !at.example && !readByTools.MatchString(literal) {
			continue
		}
		at.stream.add(tok, literal)
		if at.runs || tok == token.COMMENT { // which may be a //line
			at.stream.lines = binary.AppendUvarint(at.stream.lines, uint64(file.PositionFor(pos, false).Line))
		}
	}
}

// spanAt gives the span that has pos, if any. It drops those that end before, as
// later positions have no use for them.
func spanAt(spans *[]span, pos token.Pos) span {
	for len(*spans) > 0 && (*spans)[0].to <= pos {
		*spans = (*spans)[1:]
	}
	if len(*spans) == 0 || pos < (*spans)[0].from {
		return span{}
	}
	return (*spans)[0]
}
