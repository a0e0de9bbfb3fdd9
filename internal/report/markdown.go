package report

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

func writeMarkdown(out *bytes.Buffer, r *Report, _ Style) error {
	out.WriteString(markdown(r, math.MaxInt))
	return nil
}

// markdown gives the verdict and then as much as fits in room bytes, with a
// count of what does not.
func markdown(r *Report, room int) string {
	const roomForCount = 100
	var out strings.Builder
	fmt.Fprintf(&out, "## qualitygate %s: %s\n", r.Gate, r.verdict())
	if headline := r.Headline(); headline != "" {
		fmt.Fprintf(&out, "\n%s\n", prose(headline))
	}
	left := 0
	for _, s := range markdownSections(r) {
		heading := "\n### " + s.title + "\n\n"
		for _, item := range s.items {
			if out.Len()+len(heading)+len(item) > room-roomForCount {
				left++
				continue
			}
			out.WriteString(heading + item)
			heading = ""
		}
	}
	if left > 0 {
		fmt.Fprintf(&out, "\n**%s left out for lack of room.** The log has them all.\n", spelling.Count(left, "item"))
	}
	return out.String()
}

// A Section is a table or a list of places, under a title.
type Section struct {
	Title string
	// Rows begin with the header. They are our own words and numbers, and are not escaped.
	Rows [][]string
	// Places are shown like findings, and fail nothing.
	Places []finding.Finding
}

func (s Section) markdown(r *Report, base string) markdownSection {
	var table strings.Builder
	for i, row := range s.Rows {
		fmt.Fprintf(&table, "| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			fmt.Fprintf(&table, "|---|%s\n", strings.Repeat("--:|", len(row)-1))
		}
	}

	items := nonEmpty(table.String())
	places := Report{Findings: slices.Clone(s.Places), Mask: r.Mask}
	places.Finish()
	for _, f := range places.Relative(base) {
		items = append(items, markdownItem(f))
	}
	return markdownSection{s.Title, items}
}

type markdownSection struct {
	title string
	items []string
}

func markdownSections(r *Report) []markdownSection {
	base := source.Top(r.Root)
	var problems []string
	for _, p := range r.RelativeProblems(base) {
		problems = append(problems, p.Error())
	}
	sections := []markdownSection{
		{"Could not check", fenced(problems)}, {"Failed", fenced(r.Failures)},
		{"Warnings", fenced(r.cautions())}, {"Notes", fenced(nonEmpty(strings.Join(r.Notes, "\n")))},
	}
	for _, s := range r.Sections {
		sections = append(sections, s.markdown(r, base))
	}
	for _, group := range groupBy(r.classed(base), ruleOf) {
		s := markdownSection{title: fmt.Sprintf("%s (%d)", group.key, len(group.findings))}
		for _, f := range group.findings {
			s.items = append(s.items, markdownItem(f))
		}
		sections = append(sections, s)
	}
	return sections
}

func markdownItem(f finding.Finding) string {
	if f.Advisory {
		f.Message = "warning: " + f.Message
	}
	item := bullet("", f.Place, f.Message)
	for _, related := range f.Related {
		if !scored(f) {
			item += bullet("  ", related.Place, related.Message)
		}
	}
	if f.Remedy != "" {
		item += bullet("  ", finding.Place{}, f.Remedy)
	}
	return item
}

func bullet(indent string, p finding.Place, message string) string {
	if p.File == "" {
		return indent + "- " + prose(message) + "\n"
	}
	return indent + "- " + codeSpan(Inline(p.Location())) + ": " + prose(message) + "\n"
}

// A group is the findings that share a key.
type group struct {
	key      string
	findings []finding.Finding
}

// groupBy gives the largest group first.
func groupBy(findings []finding.Finding, key func(finding.Finding) string) []group {
	byKey := map[string][]finding.Finding{}
	for _, f := range findings {
		byKey[key(f)] = append(byKey[key(f)], f)
	}
	var groups []group
	for key, members := range byKey {
		groups = append(groups, group{key, members})
	}
	slices.SortFunc(groups, func(a, b group) int { return cmp.Or(len(b.findings)-len(a.findings), cmp.Compare(a.key, b.key)) })
	return groups
}

func nonEmpty(text string) []string {
	if text == "" {
		return nil
	}
	return []string{text}
}

var (
	// A word is `quoted code` with the punctuation after it, or a run without spaces.
	word      = regexp.MustCompile("`([^`]+)`([,.:;]?)(?: +|$)|\\S+")
	plainWord = regexp.MustCompile(`^[("']*(?:\pL[\pL\pN]*(?:['-]\pL+)*|\pN+(?:[./-]\pN+)?%?)[)"',.:;?]*$`)
	listStart = regexp.MustCompile(`^(\d+)([.)])( |$)`)
	backticks = regexp.MustCompile("`+")
)

// prose keeps a user's text from being read as Markdown, by setting as code each
// word that is not plain. A backslash would not do: GitHub finds links, mentions
// and emoji in escaped text too.
func prose(text string) string {
	var words []string
	for _, match := range word.FindAllStringSubmatch(Inline(text), -1) {
		switch {
		case match[1] != "":
			words = append(words, codeSpan(match[1])+match[2])
		case plainWord.MatchString(match[0]):
			words = append(words, match[0])
		default:
			words = append(words, codeSpan(match[0]))
		}
	}
	return listStart.ReplaceAllString(strings.Join(words, " "), `$1\$2$3`)
}

func codeSpan(text string) string {
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func fenced(texts []string) []string {
	var blocks []string
	for _, text := range texts {
		fence := fenceFor(text, 3)
		blocks = append(blocks, fence+"text\n"+multiline(text)+"\n"+fence+"\n")
	}
	return blocks
}

// fenceFor gives a run of backticks that text does not have.
func fenceFor(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
