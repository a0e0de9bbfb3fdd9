package doclinks

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// A page is what matters of a Markdown file.
type page struct {
	frontMatter []byte
	links       []link
	// anchors are in lower case, as GitHub compares them.
	anchors map[string]bool

	source []byte
	// breaks are the offsets of the line ends.
	breaks []int
	// repeats counts the headings that wanted each anchor.
	repeats map[string]int
}

// A link is a destination, and the offset at which it is written.
type link struct {
	to     string
	offset int
	image  bool
}

var frontMatter = regexp.MustCompile(`\A---[ \t]*\r?\n((?s:.*?\n)??)---[ \t]*(?:\r?\n|\z)`)

// endLines makes a newline of each carriage return that stands alone. It ends a
// line in CommonMark, and not for goldmark.
func endLines(source []byte) {
	for i, b := range source {
		if b == '\r' && !bytes.HasPrefix(source[i+1:], []byte("\n")) {
			source[i] = '\n'
		}
	}
}

func parsePage(file string, source []byte) (*page, error) {
	p := &page{source: source, anchors: map[string]bool{}, repeats: map[string]int{}}
	for i, b := range source {
		if b == '\n' {
			p.breaks = append(p.breaks, i)
		}
	}

	if m := frontMatter.FindSubmatch(source); m != nil {
		p.frontMatter = bytes.Clone(m[1])
		copy(source, bytes.Repeat([]byte("\n"), len(m[0]))) // so that offsets stay
	}

	counter := &markCounter{}
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Footnote),
		goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(counter, 0))))
	document := markdown.Parser().Parse(text.NewReader(source))
	if line, _ := p.position(counter.overAt); counter.overAt > 0 {
		return nil, finding.Problemf(file, line, "the paragraph has more than %d brackets, stars and underscores: split it", maxMarks)
	}

	return p, ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			p.visit(n)
		}
		return ast.WalkContinue, nil
	})
}

func (p *page) visit(n ast.Node) {
	switch n := n.(type) {
	case *ast.Heading:
		p.addHeading(slug(p.plain(n)))
	case *ast.Link:
		p.links = append(p.links, link{to: unescape(n.Destination), offset: n.Pos()})
	case *ast.Image:
		p.links = append(p.links, link{to: unescape(n.Destination), offset: n.Pos(), image: true})
	case *ast.RawHTML:
		p.addHTML(n.Segments.Sliced(0, n.Segments.Len()))
	case *ast.HTMLBlock:
		lines := slices.Clone(n.Lines().Sliced(0, n.Lines().Len()))
		if n.HasClosure() {
			lines = append(lines, n.ClosureLine)
		}
		p.addHTML(lines)
	}
}

func unescape(text []byte) string {
	return string(util.UnescapePunctuations(util.ResolveNumericReferences(util.ResolveEntityNames(text))))
}

// plain gives the text that a node shows.
func (p *page) plain(n ast.Node) string {
	var b strings.Builder
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		switch child := child.(type) {
		case *ast.Text:
			if child.IsRaw() {
				b.Write(child.Value(p.source))
			} else {
				b.WriteString(unescape(child.Value(p.source)))
			}
		case *ast.AutoLink:
			b.Write(child.Label(p.source))
		case *ast.Image:
		default:
			b.WriteString(p.plain(child))
		}
	}
	return b.String()
}

// slug gives GitHub's anchor for a heading: lower case, a hyphen for each space,
// and no punctuation or symbol but hyphens and underscores.
func slug(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// addHeading numbers an anchor that an earlier heading has.
func (p *page) addHeading(wanted string) {
	anchor := wanted
	for p.repeats[anchor] > 0 {
		anchor = wanted + "-" + strconv.Itoa(p.repeats[wanted])
		p.repeats[wanted]++
	}
	p.repeats[anchor], p.anchors[anchor] = 1, true
}

var (
	htmlPart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?is)<!--.*?(?:-->|\z)|<[a-z][a-z0-9]*\s(?:"[^"]*"|'[^']*'|[^"'<>])*>`)
	})
	htmlAttribute = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`([\w-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)`)
	})
	htmlHeading = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)<h[1-6]\b[^>]*>(.*?)</h[1-6]>`) })
	htmlTag     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[^>]*>`) })
)

// addHTML takes the links and anchors of HTML that is written in the page.
func (p *page) addHTML(lines []text.Segment) {
	start := lines[0].Start
	source := string(p.source[start:lines[len(lines)-1].Stop])
	for _, tag := range htmlPart().FindAllStringIndex(source, -1) {
		if strings.HasPrefix(source[tag[0]:], "<!--") {
			continue
		}
		for _, m := range htmlAttribute().FindAllStringSubmatch(source[tag[0]:tag[1]], -1) {
			value := html.UnescapeString(strings.TrimSpace(strings.Trim(m[2], `"'`)))
			switch name := strings.ToLower(m[1]); name {
			case "id", "name":
				p.anchors[strings.TrimPrefix(strings.ToLower(value), "user-content-")] = true
			case "href", "src":
				p.links = append(p.links, link{to: value, offset: start + tag[0], image: name == "src"})
			}
		}
	}

	for _, m := range htmlHeading().FindAllStringSubmatch(source, -1) {
		p.addHeading(slug(strings.TrimSpace(html.UnescapeString(htmlTag().ReplaceAllString(m[1], "")))))
	}
}

// position gives the line and column of an offset.
func (p *page) position(offset int) (line, column int) {
	i, _ := slices.BinarySearch(p.breaks, offset)
	if i > 0 {
		offset -= p.breaks[i-1] + 1
	}
	return i + 1, offset + 1
}
