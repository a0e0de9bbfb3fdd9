package doclinks

import (
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/qualitygate/qualitygate/internal/release/tree"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A fault is what is wrong with a link. The zero value is nothing.
type fault struct{ metric, message, remedy string }

// elsewhere matches a destination that is on another host, or that a site
// generator fills in.
var elsewhere = regexp.MustCompile(`^(?:[A-Za-z][A-Za-z0-9+.-]*:|//)|\{[{%]`)

// hosted matches what GitHub serves two levels above a file at the top of a
// repository, and above that.
var hosted = regexp.MustCompile(`^\.\./\.\./(?:$|(?:\.\.|actions|archive|blob|branches|commits?|compare|discussions|graphs|issues|labels|` +
	`milestones?|network|packages|projects|pulls?|pulse|raw|releases|security|stargazers|tags|tree|wiki|workflows)(?:/|$))`)

// follow resolves a link in the file at from as GitHub does.
func (s *site) follow(from string, l link) fault {
	if elsewhere.MatchString(l.to) {
		return fault{}
	}

	written, fragment, _ := strings.Cut(l.to, "#")
	written, _, _ = strings.Cut(written, "?")
	target := from
	switch {
	case strings.HasPrefix(written, "/"):
		target = path.Join(".", decode(written))
	case written != "":
		target = path.Join(path.Dir(from), decode(written))
	}

	if _, ok := s.entries[target]; !ok {
		return s.missing(l, target)
	}
	return s.anchor(l, target, decode(fragment))
}

// decode leaves a stray percent sign as it is, like a browser.
func decode(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

// missing says why the repository has nothing at target.
func (s *site) missing(l link, target string) fault {
	metric := "link"
	if l.image {
		metric = "image"
	}
	about := metric + " to " + l.to
	if strings.HasPrefix(target+"/", "../") {
		if hosted.MatchString(target + "/") {
			return fault{}
		}
		return fault{metric, about + " leads out of the repository", "link by URL"}
	}

	for dir := path.Dir(target); dir != "."; dir = path.Dir(dir) {
		switch s.entries[dir].Kind {
		case tree.Submodule:
			return fault{} // its files are not known here
		case tree.Symlink:
			return fault{metric, about + " leads through the symbolic link " + dir + ", which GitHub does not follow", "link to the file's own path"}
		}
	}

	if actual, ok := s.folded()[foldPath(target)]; ok {
		difference := "letter case"
		if norm.NFC.String(actual) == norm.NFC.String(target) {
			difference = "the encoding of its accents"
		}
		return fault{"case", about + " differs in " + difference + " from " + actual, "spell it as git has it: it breaks on GitHub and on Linux"}
	}

	if _, err := os.Lstat(s.tree.Abs(target)); err == nil {
		return fault{metric, about + ": git does not track " + target, "add it with `git add`"}
	}
	return fault{metric, about + ": there is no " + target, "fix the path, or remove the " + metric}
}

func foldPath(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// lineAnchor matches GitHub's marks for lines of source, and those that any page has.
var lineAnchor = regexp.MustCompile(`^(?:|top|readme|[\w-]+-ov-file|l\d+(?:c\d+)?(?:-l\d+(?:c\d+)?)?)$`)

// anchor checks the fragment of a link to a page, or to a directory that shows its README.
func (s *site) anchor(l link, target, fragment string) fault {
	anchor := strings.TrimPrefix(strings.ToLower(fragment), "user-content-")
	if lineAnchor.MatchString(anchor) {
		return fault{}
	}
	load := s.pages[target]
	if load == nil {
		target = s.folded()[foldPath(path.Join(target, "readme.md"))]
		if load = s.pages[target]; load == nil {
			return fault{}
		}
	}

	p, err := load()
	if err != nil {
		return fault{"anchor", fmt.Sprintf("link to %s: cannot read %s", l.to, target), "link to the file without an anchor"}
	}
	if p.anchors[anchor] {
		return fault{}
	}
	return fault{"anchor", fmt.Sprintf("link to %s: %s has no such heading%s", l.to, target, p.nearest(anchor)), "use the anchor of a heading that it has"}
}

// nearest ends a message with the anchor that was probably meant.
func (p *page) nearest(anchor string) string {
	const most = 500 // beyond which comparing with each would take too long
	if len(p.anchors) > most {
		return ""
	}
	if hint := spelling.Hint(anchor, slices.Sorted(maps.Keys(p.anchors))); strings.Contains(hint, "did you mean") {
		return hint
	}
	return ""
}
