package goapi

import (
	"cmp"
	"go/token"
	"regexp"
	"strings"
	"sync"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// The kinds of fact. Each is the word that its line has.
const (
	isPackage    = "package"
	isConst      = "const"
	isVar        = "var"
	isFunc       = "func"
	isType       = "type"
	isMethod     = "method"
	isField      = "field"
	isEmbeds     = "embeds"
	isAmbiguous  = "ambiguous"
	isComparable = "comparable"
	isSealed     = "sealed"
	isTerms      = "terms"
	isImplements = "implements"
	isDeprecated = "deprecated"

	// Snapshots of format 1 have none of these.
	isUnkeyed  = "unkeyed"
	isIndirect = "indirect"
	isNested   = "nested"
	isBase     = "base"
)

func (f fact) inFormat1() bool { return !f.aboutLayout() && f.kind != isBase }

func (f fact) aboutLayout() bool {
	return f.kind == isUnkeyed || f.kind == isIndirect || f.kind == isNested
}

// aboutName reports whether the fact is a property of the declaration or member that it names.
func (f fact) aboutName() bool {
	return f.kind == isIndirect || f.kind == isNested || f.kind == isDeprecated && f.name != isPackage
}

// The forms of a field, or of an embedding, besides the plain one.
const (
	embedded = "embedded "
	promoted = "promoted "
)

// A fact is one line of a snapshot.
type fact struct {
	pkg string
	// owner is the type that the fact is a part of.
	owner string
	kind  string
	name  string
	// value is a signature, a type or a type set. It follows the name directly, so
	// it begins with a space or a bracket.
	value string
	// star is "*" where a receiver, an embedded type or an implementation is a pointer.
	star string
	form string
	tag  string
}

// A key says what a fact is about. Facts with one key are two states of one thing.
type key struct{ pkg, owner, space, name string }

// facts are the API on one platform.
type facts map[key]placed

// A placed fact knows its declaration, or its line in a snapshot.
type placed struct {
	fact
	at finding.Place
}

func (f fact) key() key {
	switch f.kind {
	case isConst, isVar, isFunc, isType, isMethod, isField:
		return key{f.pkg, f.owner, "", f.name}
	}
	return key{f.pkg, f.owner, f.kind, f.name}
}

// String spells the fact without its package.
func (f fact) String() string {
	text := f.form + f.kind
	switch f.kind {
	case isMethod:
		return "method (" + f.star + f.owner + ") " + f.name + f.value
	case isImplements:
		return "type " + f.star + f.owner + ", implements " + f.name
	}

	if f.name != "" {
		text += " " + f.star + f.name
	}
	if text += f.value; f.tag != "" {
		text += ", tag " + f.tag
	}
	if f.owner != "" {
		return "type " + f.owner + ", " + text
	}
	return text
}

const (
	identifier = `[\pL_][\pL\pN_]*`
	quoted     = "`[^`]*`" + `|"(?:[^"\\]|\\.)*"`
	owned      = `type (?P<owner>` + identifier + `), `
	named      = ` (?P<name>` + identifier + `)`
	tagged     = `(?:, tag (?P<tag>` + quoted + `))?`
)

// grammar is the reverse of String. To compile it would slow the start of every command.
var grammar = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`^(?P<kind>method) \((?P<star>\*?)(?P<owner>` + identifier + `)\)` + named + `(?P<value>[\[(].*)$`),
		regexp.MustCompile(`^(?P<kind>const|var|func|type)` + named + `(?P<value>[ \[(].*)$`),
		regexp.MustCompile(`^` + owned + `(?P<form>embedded |promoted |)(?P<kind>field)` + named + `(?P<value> .+?)` + tagged + `$`),
		regexp.MustCompile(`^` + owned + `(?P<form>promoted |)(?P<kind>embeds) (?P<star>\*?)(?P<name>.+?)` + tagged + `$`),
		regexp.MustCompile(`^` + owned + `(?P<kind>comparable)(?P<value>| if .+)$`),
		regexp.MustCompile(`^` + owned + `(?P<kind>sealed)$`),
		regexp.MustCompile(`^` + owned + `(?P<kind>terms|unkeyed)(?P<value> .+)$`),
		regexp.MustCompile(`^` + owned + `(?P<kind>nested)` + named + `(?P<value> .+)$`),
		regexp.MustCompile(`^` + owned + `(?P<kind>indirect)` + named + `$`),
		regexp.MustCompile(`^` + owned + `(?P<kind>base) (?P<star>\*?)(?P<name>.+)$`),
		regexp.MustCompile(`^type (?P<star>\*?)(?P<owner>` + identifier + `), (?P<kind>implements) (?P<name>\S+)$`),
		regexp.MustCompile(`^(?:` + owned + `)?(?P<kind>deprecated|ambiguous)` + named + `$`),
		regexp.MustCompile(`^(?P<kind>package)(?P<value> ` + identifier + `)$`),
	}
})

func parseFact(pkg, text string) (fact, bool) {
	for _, rule := range grammar() {
		match := rule.FindStringSubmatch(text)
		if match == nil {
			continue
		}
		part := func(name string) string {
			if i := rule.SubexpIndex(name); i >= 0 {
				return match[i]
			}
			return ""
		}
		return fact{pkg, part("owner"), part("kind"), part("name"), part("value"), part("star"), part("form"), part("tag")}, true
	}
	return fact{}, false
}

// symbol names the declaration that the fact is about, as findings do.
func (f fact) symbol() string {
	switch {
	case f.kind == isMethod && f.star != "":
		return "(*" + f.owner + ")." + f.name
	case f.kind == isDeprecated && f.name == isPackage:
		return ""
	case f.owner == "" || f.key().space == "" || f.aboutName() || f.kind == isAmbiguous:
		return strings.TrimPrefix(f.owner+"."+f.name, ".")
	}
	return f.owner
}

// A ref names a declaration at the top of a package.
type ref struct{ pkg, name string }

// word matches a name, which an import path may qualify, or a number. It also
// matches quoted text, so that no word is found in that.
var word = regexp.MustCompile(quoted + `|[\pL\pN_$][\pL\pN_./~+-]*`)

// refIn reads a word in a fact of pkg.
func refIn(pkg, word string) ref {
	if i := strings.LastIndexByte(word, '.'); i > 0 && token.IsIdentifier(word[i+1:]) {
		return ref{word[:i], word[i+1:]}
	}
	return ref{pkg, word}
}

// in spells the ref for a fact of pkg.
func (r ref) in(pkg string) string {
	if r.pkg == pkg {
		return r.name
	}
	return r.pkg + "." + r.name
}

func (r ref) key() key { return key{pkg: r.pkg, name: r.name} }

// defines reports whether r is a type, and no alias.
func (s facts) defines(r ref) bool {
	f := s[r.key()]
	_, rest := typeParameters(f.value)
	return f.kind == isType && !strings.HasPrefix(rest, " = ")
}

// hidden reports whether other modules can use r only through what exposes it.
func (s facts) hidden(r ref) bool {
	return !token.IsExported(r.name) || !s.has(key{pkg: r.pkg, space: isPackage})
}

func (s facts) has(k key) bool {
	_, ok := s[k]
	return ok
}

// split cuts text at each sep that is outside of brackets and quotes.
func split(text, sep string) []string {
	var parts []string
	start := 0
	for i := range outermost(text) {
		if i >= start && strings.HasPrefix(text[i:], sep) {
			parts, start = append(parts, text[start:i]), i+len(sep)
		}
	}
	return append(parts, text[start:])
}

// typeParameters takes the value of a function or type apart.
func typeParameters(value string) (parameters []string, rest string) {
	if strings.HasPrefix(value, "[") {
		for i := range outermost(value) {
			if value[i] == ']' {
				return split(value[1:i], ", "), value[i+1:]
			}
		}
	}
	return nil, value
}

var quotation = regexp.MustCompile(quoted)

// outermost yields the offsets in text that are in no quotes, and after which no
// bracket is open.
func outermost(text string) func(func(int) bool) {
	text = quotation.ReplaceAllStringFunc(text, func(q string) string { return strings.Repeat("_", len(q)) })
	return func(yield func(int) bool) {
		depth := 0
		for i, c := range text {
			switch c {
			case '(', '[', '{':
				depth++
			case ')', ']', '}':
				depth--
			}
			if depth == 0 && !yield(i) {
				return
			}
		}
	}
}

func (k key) compare(o key) int {
	return cmp.Or(cmp.Compare(k.pkg, o.pkg), cmp.Compare(k.owner, o.owner), cmp.Compare(k.space, o.space), cmp.Compare(k.name, o.name))
}
