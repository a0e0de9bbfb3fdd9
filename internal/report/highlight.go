package report

import (
	"go/scanner"
	"go/token"
	"strings"
)

// A Class is the kind of Go token that a byte of source belongs to.
type Class string

// The classes that pages colour. All other bytes have the class "".
const (
	Comment Class = "c"
	Keyword Class = "k"
	Literal Class = "s"
)

// Highlight gives the class of each byte of Go source, which need not be valid.
func Highlight(text []byte) []Class {
	classes := make([]Class, len(text))
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", 1, len(text)), text, nil, scanner.ScanComments)
	for pos, tok, lit := tokens.Scan(); tok != token.EOF; pos, tok, lit = tokens.Scan() {
		var class Class
		switch {
		case tok == token.COMMENT:
			class = Comment
		case tok.IsKeyword():
			class = Keyword
		case tok.IsLiteral() && tok != token.IDENT:
			class = Literal
		default:
			continue
		}

		// The scanner drops most carriage returns from a token's text.
		for at, left := int(pos)-1, len(lit)-strings.Count(lit, "\r"); left > 0; at++ {
			classes[at] = class
			if text[at] != '\r' {
				left--
			}
		}
	}
	return classes
}
