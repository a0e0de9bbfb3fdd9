package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
)

func load(t *testing.T, text string) (*config.Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.yaml")
	testenv.Must(t, os.WriteFile(path, []byte(text), 0o666))
	return config.Load(path, config.Flags{})
}

// repeat fills in a format for each number from 1 to n, and the one before it.
func repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.NewReplacer("$N", fmt.Sprint(i+1), "$P", fmt.Sprint(i)).Replace(format))
	}
	return b.String()
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestSavedFormsGiveTheSameConfig(t *testing.T) {
	const text = "version: 1\nexclude:\n  - café/**\ncomplexity:\n  cognitive: 20\n  tests: true\n"
	notepad := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		notepad = append(notepad, byte(unit), byte(unit>>8))
	}
	want := config.Default()
	want.Exclude = []string{"café/**"}
	want.Field("complexity.cognitive").SetInt(20)
	want.Field("complexity.tests").SetBool(true)
	for name, saved := range map[string]string{
		"plain":            text,
		"no version":       strings.TrimPrefix(text, "version: 1\n"),
		"BOM and CRLF":     "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16":           string(notepad),
		"blank lines":      "\n" + strings.ReplaceAll(text, "\n", "  \n\n"),
		"no last newline":  strings.TrimSpace(text),
		"document markers": "---\n" + text + "...\n---\n",
		"yes":              strings.Replace(text, "true", "yes", 1),
		"tagged text":      strings.Replace(text, "café", "!!str café", 1),
		"comment":          "# mind! this\n" + text,
		"JSON":             `{"exclude": ["caf\u00e9/**"], "complexity": {"cognitive": 20, "tests": true}}`,
		"merged":           "exclude: [café/**]\ncomplexity: {<<: [{cognitive: 9, tests: true}], cognitive: 20}",
	} {
		if got, err := load(t, saved); err != nil || !reflect.DeepEqual(got.Document().Interface(), want.Document().Interface()) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestFaultsAreNamedWithTheirLines(t *testing.T) {
	for text, want := range map[string]string{
		"\nversion: 0x2":                  ":2: the config has version 2,",
		"exclude:\n- **/gen":              ":2: not valid YAML: did not find expected alphabetic or numeric character; put a glob that begins with * in quotes",
		"exclude: [*gen]":                 "; put a glob that begins with * in quotes",
		"dircap:\n\tmax-files-per-dir: 9": ":2: not valid YAML: found character that cannot start any token; indent with spaces",
		"contracts: {commands: {a: {run: x, timeout: soon}}}": `want a time such as 90s or 2m, not "soon"`,
		"version: one":                            `:1: version: want a whole number, not "one"`,
		"version: 0":                              ":1: version: 0 is below the least value, 1",
		"lanes:\n  café: ! grep x":                ":2: YAML takes a leading ! for a tag",
		"\uFEFFexclude: [é, ! gen]":               ":1: YAML takes a leading ! for a tag",
		"exclude:\n- !gen/keep.go":                ":2: YAML takes a leading ! for a tag",
		"!!null {skip: [gate]}":                   ":1: YAML takes a leading ! for a tag",
		"skip: [&skip vet]\n*skip : [gate]":       `unknown key "vet"`,
		"dircap: {<<: 3}":                         "not valid YAML: map merge requires map",
		"exclude: [\"caf\xe9\"]":                  "not valid YAML: invalid trailing UTF-8",
		"dircap:\n\u00a0 max-files-per-dir: 9":    `:2: unknown key "\u00a0 max-files-per-dir"`,
		"lanes: {a: {step-timeout: {s: 9}}}":      ":1: lanes.a.step-timeout: want a time above zero",
		"coverage: {lines: most}":                 `:1: coverage.lines: want a number, not "most"`,
		"coverage: {lines: .nan}":                 ":1: coverage",
		"coverage: {unbuilt: fial}":               `:1: coverage.unbuilt: unknown value "fial"; did you mean "fail"?`,
		"coverage: {paths: {'[': {lines: 1}}}":    `:1: coverage.paths: "[" is not a valid glob`,
		"exclude: ['" + repeat(11, "{a,}") + "']": "has more than 10 choices in braces",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	paths := func(n int) string { return "coverage:\n paths:\n" + repeat(n, "  p$N: {}\n") }
	for name, c := range map[string]struct{ text, want string }{
		"size at the limit":  {"#" + strings.Repeat("x", 1<<20-1), ""},
		"size":               {"#" + strings.Repeat("x", 1<<20), "the config is larger than 1 MiB"},
		"depth at the limit": {"exclude: " + nested(100), "want text, not a list"},
		"depth":              {"exclude: " + nested(101), ":1: the config nests more than 100 deep"},
		"huge depth":         {nested(1 << 18), "exceeded max depth"},
		"depth by aliases":   {"a0: &a0 []\n" + repeat(100, "a$N: &a$N [*a$P]\n"), "nests more than 100 deep"},
		"a loop":             {"exclude: &all [*all]", ":1: the config nests more than 100 deep, or an anchor holds its own alias"},
		"doubling aliases":   {"a0: &a0 x\n" + repeat(60, "a$N: &a$N [*a$P, *a$P]\n"), "larger than 1 MiB with its aliases expanded"},
		"a long text, often": {"exclude: [&a " + strings.Repeat("x", 1<<10) + repeat(1<<10, ", *a") + "]", "with its aliases expanded"},
		"a long list, twice": {"exclude: &a [" + repeat(2000, "p$N,") + "]\norphan: {roots: *a}", ""},
		"keys at the limit":  {paths(5000), ""},
		"keys":               {paths(5001), ":3: more than 5000 keys"},
		"one key, often":     {repeat(5000, "skip:\n"), `:2: not valid YAML: key "skip" already defined at line 1`},
	} {
		_, err := load(t, c.text)
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %.300v, want %q", name, err, c.want)
		}
	}
}

// FuzzLoad holds that a config is refused with its name, or else is fit for use.
func FuzzLoad(f *testing.F) {
	for _, seed := range []string{
		"version: 1\nexclude: &e [gen, '**/{a,b}.go']\nskip: [vet]\nmax-ignores: 3\norphan: {public: false, roots: *e}",
		"doccover: &d {reject: ['^x']}\ncomplexity: {<<: [{cognitive: 3}], cyclomatic: 2}\ndupdetect: {tokens: 5, lines: 1, gap: 2}\n",
		"dircap:\n  max-files-per-dir: !!str 5\n---\n",
		"coverage: {lines: 99.5, unbuilt: fail, paths: {a: {branches: 1}}}\ncontracts: {platforms: [linux/amd64], commands: {a: {run: x}}}",
		"lanes:\n  unit:\n    timeout: 1m\n    steps:\n    - run: go test\n      assert: {stdout-contains: [ok], json-equals: {a: 2024-01-02}}\n",
		"release: {skip: [pack], audit: {}, alerts: {kinds: [dependabot]}}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		cfg, err := load(t, text)
		for _, p := range finding.Problems(err) {
			if filepath.Base(p.File) != "config.yaml" || p.Message == "" {
				t.Fatalf("the problem %q has no file or no cause", p)
			}
		}
		if err != nil {
			return
		}
		least := min(config.Get[int](cfg, "complexity.cyclomatic"), config.Get[int](cfg, "complexity.cognitive"), config.Get[int](cfg, "dupdetect.tokens"), config.Get[int](cfg, "dupdetect.lines"), config.Get[int](cfg, "dircap.max-files-per-dir"))
		globs := slices.Concat(cfg.Exclude, config.Get[[]string](cfg, "orphan.roots"), config.Get[[]string](cfg, "dupdetect.exclude"))
		if cfg.Version != 1 || least < 1 || config.Get[int](cfg, "dupdetect.gap") < 0 ||
			slices.ContainsFunc(globs, func(pattern string) bool { return glob.Check(pattern) != nil }) ||
			slices.ContainsFunc(cfg.Skip, func(rule string) bool { return !cfg.Knows(rule) }) {
			t.Fatalf("accepted %+v", cfg)
		}
	})
}
