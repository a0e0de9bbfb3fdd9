package orphan

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/source/lexical"
)

// A reference is a name with its qualifier, if it has one.
type reference struct{ qualifier, name string }

// A manner is a set of ways in which a name is used.
type manner uint8

const (
	plainly manner = 1 << iota
	// asKey is a use only of a constant or variable: else the key names a field.
	asKey
	// declaring is no use: the file has the name's declaration, or a twin of it.
	declaring
)

// uses are the references of one file to what is not local.
type uses map[reference]manner

func usesIn(file *source.File) uses {
	all := uses{}
	if file.Err() != nil {
		// Its syntax is cut short, so any word may be a use.
		for word := range strings.FieldsFuncSeq(string(file.Text()), outsideName) {
			all[reference{name: word}] = plainly
		}
		return all
	}

	for _, d := range declarations(file) {
		all[reference{name: d.ident.Name}] = declaring
	}
	for _, part := range parts(file) {
		lexical.Free(part.node, func(use lexical.Use) {
			all[reference{name: use.Ident.Name}] |= mannerOf(use)
			if use.Selected != "" {
				all[reference{use.Ident.Name, use.Selected}] = plainly
			}
		})
	}
	return all
}

func mannerOf(use lexical.Use) manner {
	if use.Key {
		return asKey
	}
	return plainly
}

func outsideName(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// linkDirectives notes the names that a file's directives hand to the linker or to C.
func (g *graph) linkDirectives(file *source.File) {
	for _, group := range file.Syntax().Comments {
		for _, c := range group.List {
			if !strings.HasPrefix(c.Text, "//go:linkname ") && !strings.HasPrefix(c.Text, "//export ") {
				continue
			}
			for _, symbol := range strings.Fields(c.Text)[1:] {
				ref := reference{file.Package.ImportPath, symbol}
				if i := strings.LastIndex(symbol, "."); i >= 0 {
					ref = reference{symbol[:i], symbol[i+1:]}
				}
				g.linked[ref] = true
			}
		}
	}
}

// linkAssembly notes the names that a package's assembly mentions: ·Name,
// other∕pkg·Name, and go_asm.h's const_Name and Type_field.
func (g *graph) linkAssembly(pkg *source.Package) {
	for _, path := range pkg.Assembly {
		text, _ := source.Read(path) // the build reports a file that cannot be read
		for word := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r != '·' && r != '∕' && outsideName(r) }) {
			if i := strings.LastIndex(word, "·"); i >= 0 {
				owner := cmp.Or(assemblyPath.Replace(word[:i]), pkg.ImportPath)
				g.linked[reference{owner, word[i+len("·"):]}] = true
			} else if name, ok := strings.CutPrefix(word, "const_"); ok {
				g.linked[reference{pkg.ImportPath, name}] = true
			} else if name, _, ok := strings.Cut(word, "_"); ok {
				g.linked[reference{pkg.ImportPath, name}] = true
			}
		}
	}
}

var assemblyPath = strings.NewReplacer("∕", "/", "·", ".")
