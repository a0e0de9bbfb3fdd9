package release_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/release"
	"github.com/qualitygate/qualitygate/internal/release/doclinks"
	"github.com/qualitygate/qualitygate/internal/release/sanitize"
	"github.com/qualitygate/qualitygate/internal/release/tree"
	"github.com/qualitygate/qualitygate/internal/secrets"
)

// samples each have a part that all of their kind share, and one that is theirs.
var samples = [][2]string{
	{"ghp_", "Zk4Qw8Rt2Yp6Ls0Dh3Fj7Gm1Xc5Vb9Nn4Ue8"},
	{"AKIA", "Q7W2E9R4T6Y1U8PZ"},
	{"redis://shop:", "Zk4Qw8Rt2Yp6Ls0Dh3Fj@cache"},
	{"AGE-SECRET-KEY-", "1Q7W2E9R4T6Y1U8PZ3A5S0D7F2G9H4J6K1L8X3C5V0B7N2M9Q4W6E1R8T3Y"},
	{"", "bluefinch"},
}

// FuzzPage puts a secret in a Markdown file. Whatever is around it, it is found
// and masked, and each link that is reported is where the finding says.
func FuzzPage(f *testing.F) {
	for i, seed := range [][2]string{
		{"# Title\n[a](#title) [b](#titel) ", "\n![c](gone.png \"t\")"},
		{"---\ntitle: x\n---\n<h2 id=a>B</h2>\n<a href='#b'>", "</a> <img src=x>\n\n[r]: <a b.md>\n[r] [^1]\n\n[^1]: [n](../x)"},
		{"| a |\n|-|\n| [x](y\\|z) |\n\n> - token = \"", "\"\r\n<!-- <a href=x> -->"},
		{"-----BEGIN EC PRIVATE " + "KEY-----\n", "-----END /home/ 10. fd12: Bearer ://a:b@"},
		{"AIza" + strings.Repeat("q7W", 10), "password=eyJ"},
	} {
		f.Add(seed[0], uint8(i), seed[1])
	}
	f.Setenv("TERMS", "bluefinch")
	dir := f.TempDir()
	page := tree.File{Path: "page.md", Abs: filepath.Join(dir, "page.md")}
	files := []tree.File{page}
	site := &tree.Tree{Root: dir, Files: files, All: files}
	scanner := secrets.New(secrets.Options{ForbiddenEnv: "TERMS"}, dir)

	f.Fuzz(func(t *testing.T, before string, pick uint8, after string) {
		secret := samples[int(pick)%len(samples)]
		own, text := secret[1][:9], "\n"+before+" "+secret[0]+secret[1]+" "+after
		// A copy of it may be no secret, and in a binary file a URL is not looked at.
		if strings.Count(text, own) > 1 || strings.Contains(text, "\x00") {
			t.Skip()
		}
		masked := scanner.Mask(text)
		if strings.Contains(masked, own) || strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Errorf("masked, the text is %q", masked)
		}

		testenv.Must(t, os.WriteFile(page.Abs, []byte(text), 0o666))
		found, err := sanitize.Check(t.Context(), site, files, sanitize.Request{Scanner: scanner, Parts: secrets.Parts{Credentials: true, Rest: true}})
		line := 2 + strings.Count(before, "\n")
		if err != nil || !slices.ContainsFunc(found.Findings, func(f finding.Finding) bool {
			return f.Metric == "private-key" || f.Line == line && f.Metric != "address" && f.Metric != "path"
		}) {
			t.Errorf("nothing is found on line %d: %v (%v)", line, found.Findings, err)
		}

		for _, text := range []string{text, before + after} {
			checkLinks(t, site, text)
		}
	})
}

func checkLinks(t *testing.T, site *tree.Tree, text string) {
	if strings.HasPrefix(text, "\xfe") || strings.HasPrefix(text, "\xff") || strings.HasPrefix(text, "\xef") {
		return // a byte order mark moves the columns
	}
	testenv.Must(t, os.WriteFile(site.Files[0].Abs, []byte(text), 0o666))
	broken, _ := doclinks.Check(t.Context(), site, site.Files, release.Docs{}, site.Root) // it may be past a limit
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for _, f := range broken.Findings {
		if rest := lines[f.Line-1][f.Column-1:]; strings.IndexAny(rest, "[!<") != 0 {
			t.Errorf("%s: %s, and the text there is %q", f.Location(), f.Message, rest)
		}
	}
}

// FuzzDocComment puts any text in the doc comments of a Go file. Each link that is
// reported is named by its finding, which is inside the file.
func FuzzDocComment(f *testing.F) {
	f.Add("// Package p has [T], [T.M], [*Gone] and [io.Gone].\n//   - [a/b.C]\n", "// T is not [T.\n// N].\ntype T[K any] struct{ io.Reader }\n")
	f.Add("/*\r\n[Gone] [p.T]\r\n\r\n[x]: https://example.com\r\n*/\n", "var (\n\t// [X.Y]\n\tX = 1\n)\n\n// [K]\nfunc (T[K]) M() {}\n")
	dir := f.TempDir()
	files := []tree.File{{Path: "p.go", Abs: filepath.Join(dir, "p.go")}}
	site := &tree.Tree{Root: dir, Files: files, All: files}
	f.Setenv("PATH", "") // so that the go command is not started for each input

	f.Fuzz(func(t *testing.T, doc, decls string) {
		text := doc + "package p\n\nimport \"io\"\n\n" + decls
		testenv.Must(t, os.WriteFile(files[0].Abs, []byte(text), 0o666))
		broken, _ := doclinks.Check(t.Context(), site, files, release.Docs{}, dir) // it may not be Go
		for _, f := range broken.Findings {
			if f.File != files[0].Abs || f.Line < 1 || f.Line > 1+strings.Count(text, "\n") || !strings.HasPrefix(f.Message, "doc link [") {
				t.Errorf("%s: %s", f.Location(), f.Message)
			}
		}
	})
}
