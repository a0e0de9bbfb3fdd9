package golangci_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/qualitygate/qualitygate/internal/config/golangci"
	"github.com/qualitygate/qualitygate/internal/rule"
)

// lllSettings has a field of each kind. The other linters take any key.
type lllSettings struct {
	Length int               `yaml:"line-length"`
	Strict bool              `yaml:"strict"`
	Name   string            `yaml:"name"`
	Words  []string          `yaml:"words"`
	Values map[string]string `yaml:"values"`
	Rules  []struct {
		Pattern string `yaml:"pattern"`
	} `yaml:"rules"`
}

type anySettings struct {
	All map[string]any `yaml:",remain"`
}

func lllDefaults() lllSettings { return lllSettings{Length: 120, Words: []string{"a", "b", "c"}} }

func init() {
	rule.Register(rule.Rule{Name: "lll", Group: rule.Linters, Maker: rule.With(lllDefaults, nil)})
	rule.Register(rule.Rule{Name: "house", Group: rule.Linters, Maker: rule.With(lllDefaults, nil)})
	rule.Register(rule.Rule{Name: "complexity", Group: rule.Gate, Maker: rule.With(lllDefaults, nil)})
	for _, name := range []string{"ineffassign", "unused"} {
		rule.Register(rule.Rule{Name: name, Group: rule.Linters})
	}
	for name := range strings.FieldsSeq(`copyloopvar cyclop errcheck forbidigo goconst gocritic godot gosec
		govet misspell mnd revive sloglint staticcheck wrapcheck`) {
		rule.Register(rule.Rule{Name: name, Group: rule.Linters, Maker: rule.With(rule.Zero[anySettings], nil)})
	}
	for _, name := range []string{"gofmt", "gci"} {
		rule.Register(rule.Rule{Name: name, Group: rule.Formatters, Maker: rule.WithFormatter(rule.Zero[anySettings], nil)})
	}
}

const v2 = "version: \"2\"\n"

func write(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// load reads a config that is at the root of a module.
func load(t testing.TB, text string) *golangci.Config { return loadAs(t, ".golangci.yml", text) }

func loadAs(t testing.TB, name, text string) *golangci.Config {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "go.mod"), "module m\n")
	cfg, err := golangci.Load(write(t, filepath.Join(dir, name), text))
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// short takes the config's directory out of messages.
func short(path string, messages ...string) string {
	return strings.ReplaceAll(strings.Join(messages, "\n"), filepath.Dir(path)+string(filepath.Separator), "")
}

func TestWhichLintersRun(t *testing.T) {
	for text, want := range map[string]string{
		v2: "errcheck govet ineffassign staticcheck unused",
		v2 + "linters: {enable: [lll, gosec], disable: [gosec, govet]}":                 "errcheck ineffassign lll staticcheck unused",
		v2 + "linters: {default: none, enable: 'lll,mnd'}\nformatters: {enable: gofmt}": "lll mnd gofmt",
		"Version: 2\nLINTERS: {Default: none}\nlinters.enable: [lll]":                   "lll",
		v2 + "linters: {settings: {custom: {house: {type: module}}}, disable: govet}":   "errcheck house ineffassign staticcheck unused",
		v2 + "linters: {default: none, settings: {custom: {house: {type: module}}}}":    "",

		"":                                       "errcheck govet ineffassign staticcheck unused",
		"linters: {disable: [staticcheck, vet]}": "errcheck ineffassign staticcheck unused",
		"linters: {disable: [megacheck]}":        "errcheck govet ineffassign",
		"linters: {disable-all: true, enable: [GAS, gomnd, stylecheck, gofmt, typecheck]}": "gosec mnd staticcheck gofmt",
		"linters: {disable-all: true, presets: [sql, import], disable: [gci]}":             "depguard gomodguard rowserrcheck sqlclosecheck goimports",
		"linters: {fast: true, presets: [format], enable: [gosec]}":                        "gosec ineffassign gci gofmt gofumpt goimports",
	} {
		cfg := load(t, text)
		same(t, text, strings.Join(slices.Concat(cfg.Linters, cfg.Formatters), " "), want)
	}
}

func TestTheLargeDefaultSets(t *testing.T) {
	for text, want := range map[string]string{
		v2 + "linters: {default: all, disable: [lll]}":                         "gosec house mnd staticcheck",
		v2 + "linters: {default: fast}":                                        "lll mnd",
		"linters: {enable-all: true, disable: [gomnd]}":                        "gofmt gosec house lll staticcheck",
		"linters: {enable-all: true, disable: [gofmt, megacheck, stylecheck]}": "gosec house lll mnd",
	} {
		cfg := load(t, text)
		on := slices.DeleteFunc(strings.Fields("gofmt gosec house lll mnd staticcheck"), func(name string) bool { return !cfg.Enabled(name) })
		same(t, text, strings.Join(on, " "), want)
	}
	if names := golangci.Names(); !slices.Contains(names, "arangolint") || !slices.Contains(names, "golines") || slices.Contains(names, "house") {
		t.Errorf("Names() = %v", names)
	}
}

func TestEveryFormatGivesTheSameSettings(t *testing.T) {
	want := &lllSettings{Length: 22, Strict: true, Name: "7", Words: []string{"x"}, Values: map[string]string{"Key.A": "1"}}
	for _, file := range [][2]string{
		{"a.yml", v2 + "linters: {settings: {LLL: {Line-Length: '22', strict: 1, name: 7, words: x, values: {Key.A: 1}, rules: }}}"},
		{"a.yml", "\uFEFFversion: 2\r\nlinters.settings.lll:\r\n  <<: {line-length: 22.9, strict: 'true'}\r\n  name: '7'\r\n  words: [x]\r\n  values: {Key.A: '1'}\r\n"},
		{"a.json", "\uFEFF{\n\t\"version\": \"2\", \"linters\": {\"settings\": {\"lll\": {\"line-length\": 22, \"strict\": true, \"name\": 7, \"words\": [\"x\"], \"values\": {\"Key.A\": 1}}}}}"},
		{"a.toml", "\uFEFFversion = '2'\r\n[linters.settings.lll]\nline-length = 22\nstrict = true\nname = 7\nwords = ['x']\nvalues = {'Key.A' = 1}"},
		{"a.toml", "[linters-settings.lll]\nline-length = '22'\nstrict = true\nname = 7\nwords = ['x']\nvalues = {'Key.A' = 1}"},
	} {
		same(t, file[1], loadAs(t, file[0], file[1]).Settings("lll"), any(want))
	}
}

func TestSettingsThatTheFileLacksAreTheDefaults(t *testing.T) {
	cfg := load(t, v2+"linters: {settings: {lll: {words: , values: {1: a}}, unused: {}, custom: {house: {type: module}}}}")
	same(t, "lll", cfg.Settings("lll"), any(&lllSettings{Length: 120, Words: []string{"a", "b", "c"}, Values: map[string]string{"1": "a"}}))
	same(t, "house", cfg.Settings("house"), any(new(lllDefaults())))
	same(t, "unused", cfg.Settings("unused"), nil)
	same(t, "a rule that is no linter", cfg.Settings(""), nil)

	cfg = load(t, v2+"linters: {settings: {custom: {house: {type: module, settings: {line-length: 3}}}}}")
	same(t, "a plugin", cfg.Settings("house").(*lllSettings).Length, 3)
}

func TestRun(t *testing.T) {
	cfg := load(t, v2+"run: {tests: 'false', build-tags: 'a,b', go: 1.24, timeout: 5m}\noutput: {show-stats: true}\nissues: {max-same-issues: 0}")
	same(t, "run", fmt.Sprint(cfg.Tests, cfg.Tags, cfg.GoVersion, cfg.Warnings, cfg.Lacking()), "false [a b]1.24[] []")
	cfg = load(t, "")
	same(t, "defaults", fmt.Sprintf("%v %v %q", cfg.Tests, cfg.Tags, cfg.GoVersion), `true [] ""`)
}

func TestWhatPathsAreRelativeTo(t *testing.T) {
	top := t.TempDir()
	write(t, filepath.Join(top, ".git", "HEAD"), "")
	write(t, filepath.Join(top, "svc", "mod", "go.mod"), "module m\n")
	file := write(t, filepath.Join(top, "svc", "mod", "p", "a.go"), "")

	for _, c := range []struct{ text, workDir, want string }{
		{v2, "svc", "../svc/mod/p/a.go"},
		{v2 + "run: {relative-path-mode: gomod}", "svc", "p/a.go"},
		{v2 + "run: {relative-path-mode: gitroot}", "svc", "svc/mod/p/a.go"},
		{v2 + "run: {relative-path-mode: wd}", "svc", "mod/p/a.go"},
		{"", "svc", "mod/p/a.go"},
		{"", "svc/mod/p", "p/a.go"},
	} {
		t.Chdir(filepath.Join(top, c.workDir))
		path, err := filepath.Rel(filepath.Join(top, c.workDir), write(t, filepath.Join(top, "ci", "lint.yml"), c.text))
		if err != nil {
			t.Fatal(err)
		}
		cfg, err := golangci.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		same(t, c.text, cfg.Relative(file), c.want)
	}
}

func TestFindStaysInTheRepository(t *testing.T) {
	outer := t.TempDir()
	top, dir := filepath.Join(outer, "repo"), filepath.Join(outer, "repo", "a", "b")
	write(t, filepath.Join(outer, ".golangci.yml"), "")
	write(t, filepath.Join(top, ".git", "HEAD"), "")
	same(t, "no config", golangci.Find(dir), "")

	for _, name := range []string{".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json", "a/.golangci.yml"} {
		want := write(t, filepath.Join(top, name), "")
		same(t, name, golangci.Find(dir), want)
	}
}

func TestWhatWeLackIsNamed(t *testing.T) {
	cfg := load(t, v2+`linters:
  enable:
    - arangolint
    - errchek
    - lll
  settings:
    lll:
      line-lngth: 1
      rules: [{pattern: a, severe: 1}, {severe: 2}]
    house: {zzzzzz: 1}
    unused: {field-writes: true}
    wsl: {anything: 1}
    custom:
      theirs: {path: theirs.so}
formatters:
  enable: [golines]
issues:
  new-from-rev: HEAD~
`)
	var got []string
	for _, l := range cfg.Lacking("house") {
		got = append(got, fmt.Sprintf("%s %v %v", l.Name, l.Implied, l.Err))
	}
	same(t, "lacks", short(cfg.Path, got...), `arangolint false .golangci.yml:4: qualitygate does not have the linter arangolint
errchek false .golangci.yml:5: unknown linter "errchek"; did you mean "errcheck"?
golines false .golangci.yml:17: qualitygate does not have the formatter golines
house.zzzzzz false .golangci.yml:11: qualitygate does not have the setting house.zzzzzz
issues.new-from-rev false .golangci.yml:19: qualitygate does not have the setting issues.new-from-rev: use --since or a baseline
lll.line-lngth false .golangci.yml:9: qualitygate does not have the setting lll.line-lngth; did you mean "line-length"?
lll.rules.severe false .golangci.yml:10: qualitygate does not have the setting lll.rules.severe
theirs false .golangci.yml:15: qualitygate does not have the plugin theirs
unused.field-writes false .golangci.yml:12: qualitygate does not have the setting unused.field-writes`)
	same(t, "without the linter that is off", len(cfg.Lacking()), len(got)-1)
}

func TestOnlyADefaultSetImpliesALinter(t *testing.T) {
	for _, text := range []string{
		v2 + "linters: {default: all, enable: [wsl], settings: {custom: {theirs: {type: module}}}}",
		"linters: {enable-all: true, enable: [wsl], disable: [gofumpt, goimports]}\nlinters-settings: {custom: {theirs: {path: a}}}",
	} {
		var asked []string
		lacks := load(t, text).Lacking()
		for _, l := range lacks {
			if !l.Implied {
				asked = append(asked, l.Name)
			}
		}
		same(t, text, asked, []string{"theirs", "wsl"})
		same(t, "the first", lacks[0].Name, "arangolint")
	}
}

func TestAPluginOfVersion1RunsByDefault(t *testing.T) {
	const plugin = "linters-settings: {custom: {house: {path: a.so}}}\n"
	same(t, "by default", load(t, plugin).Enabled("house"), true)
	same(t, "disabled", load(t, plugin+"linters: {disable: [house]}").Enabled("house"), false)
	same(t, "all disabled", load(t, plugin+"linters: {disable-all: true}").Enabled("house"), false)
}

func TestWhatHasNoEffectIsAWarning(t *testing.T) {
	cfg := load(t, v2+"linters:\n  enable-all: true\n  disable: [errchek]\n  settings: {gofmt: {}}\nissues: {fix: true}")
	same(t, "version 2", short(cfg.Path, cfg.Warnings...), `.golangci.yml:3: linters.enable-all: golangci-lint has no such key, so it has no effect
.golangci.yml:6: issues.fix: qualitygate changes files only with --fix
.golangci.yml:5: linters.settings.gofmt: unknown linter "gofmt"; did you mean "godot"?
.golangci.yml:4: linters.disable[0]: unknown linter "errchek"; did you mean "errcheck"?`)

	cfg = load(t, "linters: {enable: [golint, deadcode]}\nlinters-settings: {golint: {min-confidence: 0}}")
	same(t, "version 1", short(cfg.Path, cfg.Warnings...), ".golangci.yml:1: linters.enable: golangci-lint has removed deadcode, golint, and they do not run here either")
}

func TestErrorsNameTheLineTheKeyAndTheCause(t *testing.T) {
	const lll = v2 + "linters:\n  settings:\n    lll:\n      "
	for _, c := range [][3]string{
		{"a.yml", "version: 3", `a.yml:1: version: the config has version "3", and we read versions 2 and 1`},
		{"a.yml", "- a", "a.yml: want keys with values, not a list"},
		{"a.yml", "a: b\n c: d", "a.yml:2: not valid YAML"},
		{"a.yml", "{[a]: b}", "not valid YAML"},
		{"a.yml", "a: &a [*a]", "nests more than 100 deep"},
		{"a.yml", lll + "line-length: long", `a.yml:5: linters.settings.lll.line-length: want a number, not "long"`},
		{"a.yml", lll + "strict: [a]", "a.yml:5: linters.settings.lll.strict: want true or false, not a list"},
		{"a.yml", lll + "name: {a: b}", "a.yml:5: linters.settings.lll.name: want text, not keys with values"},
		{"a.yml", lll + "values: 1", `a.yml:5: linters.settings.lll.values: want keys with values, not "1"`},
		{"a.yml", lll + "rules:\n      - {}\n      - 1", `a.yml:7: linters.settings.lll.rules[1]: want keys with values, not "1"`},
		{"a.yml", v2 + "linters: [a]", "a.yml:2: linters: want keys with values, not a list"},
		{"a.yml", v2 + "linters: {default: al}", `a.yml:2: linters.default: unknown value "al"; did you mean "all"?`},
		{"a.yml", v2 + "linters: {enable: [gofmt]}", "linters.enable[0]: gofmt is a formatter"},
		{"a.yml", v2 + "linters: {disable: [gofmt]}", "linters.disable[0]: gofmt is a formatter"},
		{"a.yml", v2 + "formatters: {enable: [lll]}", "formatters.enable[0]: lll is a linter"},
		{"a.yml", v2 + "run: {go: new}", `run.go: want a version of Go such as "1.24", not "new"`},
		{"a.yml", v2 + "linters: {exclusions: {presets: [comment]}}", `presets[0]: unknown value "comment"; did you mean "comments"?`},
		{"a.yml", v2 + "linters: {exclusions: {paths: ['*.go']}}", "linters.exclusions.paths[0]: error parsing regexp"},
		{"a.yml", v2 + "linters: {exclusions: {paths: ['']}}", "an empty pattern would match every file"},
		{"a.yml", v2 + "linters: {exclusions: {rules: [{path: a}]}}", "rules[0]: the rule needs at least 2 of"},
		{"a.yml", v2 + "linters: {exclusions: {rules: [{path: a, path-except: b, text: c}]}}", "path or path-except, but not both"},
		{"a.yml", v2 + "severity: {rules: [{severity: a, text: b}]}", "severity.rules: rules need a default"},
		{"a.yml", "linters:\n  default: all", `a.yml:2: linters.default: the key is from version 2: add version: "2"`},
		{"a.yml", "linters: {enable-all: true, disable-all: true}", "cannot be set together"},
		{"a.yml", "issues:\n  exclude-rules:\n  - {path: a, text: (}", "a.yml:3: issues.exclude-rules[0].text: error parsing regexp"},
		{"a.yml", "linters-settings:\n  lll:\n    strict: maybe", `a.yml:3: linters-settings.lll.strict: want true or false, not "maybe"`},
		{"a.json", "{\n\"run\": {\"tests\": []}}", "a.json:2: run.tests: want true or false, not a list"},
		{"a.json", "{\n\n,}", "a.json:3: not valid JSON"},
		{"a.json", `{"a": 1e999}`, "a.json: not valid JSON"},
		{"a.json", strings.Repeat(`{"a": [`, 200) + strings.Repeat("]}", 200), "a.json: the config nests more than 100 deep"},
		{"a.json", strings.Repeat(" ", 2<<20), "a.json: the config is larger than 1 MiB"},
		{"a.toml", strings.Repeat(" ", 2<<20), "a.toml: the config is larger than 1 MiB"},
		{"a.toml", "a = 1\nb = ", "a.toml:2: not valid TOML"},
		{"a.toml", "[run]\ntests = 'x'", `a.toml: run.tests: want true or false, not "x"`},
		{"a.toml", strings.Repeat("a=1\n", 30000), "a.toml: the config has more than 20000 keys"},
	} {
		_, err := golangci.Load(write(t, filepath.Join(t.TempDir(), c[0]), c[1]))
		if !strings.Contains(fmt.Sprint(err), c[2]) {
			t.Errorf("%.80q gave %v, want %s", c[1], err, c[2])
		}
	}
}

func TestOurOwnSectionsAllowNoUnknownKey(t *testing.T) {
	sections := func(text string) (*golangci.Config, error) {
		var doc struct{ Linters, Formatters any }
		if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
			t.Fatal(err)
		}
		return golangci.FromSections(doc.Linters, doc.Formatters, write(t, filepath.Join(t.TempDir(), "q.yaml"), text))
	}

	cfg, err := sections("linters: {default: none, enable: [lll], settings: {lll: {line-length: '9'}}}\nformatters: {enable: [gofmt]}")
	if err != nil {
		t.Fatal(err)
	}
	same(t, "sections", fmt.Sprint(cfg.Linters, cfg.Formatters, cfg.Tests, cfg.Settings("lll").(*lllSettings).Length), "[lll] [gofmt] true 9")

	for text, want := range map[string]string{
		"skip: []\nlinters:\n  enabled: [lll]":                            "q.yaml:3: linters.enabled: unknown key",
		"linters: {disable: [errchek]}":                                   `q.yaml:1: linters.disable[0]: unknown linter "errchek"`,
		"linters: " + strings.Repeat("[", 200) + strings.Repeat("]", 200): "q.yaml: the config nests more than 100 deep",
	} {
		if _, err := sections(text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.80q gave %v, want %s", text, err, want)
		}
	}
}

// The answers are those of golangci-lint's migration guide.
func TestSettingsOfVersion1(t *testing.T) {
	for _, c := range [][3]string{
		{"misspell", "misspell: {ignore-words: [a], locale: US}", "map[ignore-rules:[a] locale:US]"},
		{"wrapcheck", "wrapcheck: {ignoreSigs: a}", "map[ignore-sigs:a]"},
		{"goconst", "goconst: {ignore-strings: 'a{1,2}', ignore-tests: false}", "map[ignore-string-values:[a{1,2}]]"},
		{"mnd", "gomnd: {checks: [case]}", "map[checks:[case]]"},
		{"revive", "revive: {ignore-generated-header: true}", "map[]"},
		{"copyloopvar", "copyloopvar: {ignore-alias: false}", "map[check-alias:true]"},
		{"gci", "gci: {local-prefixes: a.b}", "map[sections:[standard default prefix(a.b)]]"},
		{"godot", "godot: {check-all: true}", "map[scope:all]"},
		{"godot", "godot: {check-all: false}", "map[]"},
		{"sloglint", "sloglint: {context-only: true}", "map[context:all]"},
		{"sloglint", "sloglint: {context-only: false}", "map[]"},
		{"govet", "govet: {check-shadowing: true, enable: [nilness]}", "map[enable:[nilness shadow]]"},
		{"govet", "govet: {check-shadowing: true, enable-all: true}", "map[enable-all:true]"},
		{"govet", "govet: {check-shadowing: false}", "map[]"},
		{"forbidigo", "forbidigo: {forbid: [a, {p: b, msg: c}, {pattern: d}]}", "map[forbid:[map[pattern:a] map[msg:c pattern:b] map[pattern:d]]]"},
		{"gocritic", "gocritic: {settings: {ruleguard: {rules: '${configDir}/r.go'}}}", "map[settings:map[ruleguard:map[rules:${config-path}/r.go]]]"},
		{"gocritic", "gocritic: {settings: {hugeParam: {sizeThreshold: 1}}}", "map[settings:map[hugeParam:map[sizeThreshold:1]]]"},
		{"staticcheck", "staticcheck: {go: '1.20'}, stylecheck: {checks: [ST1000]}", "map[]"},
		{"staticcheck", "staticcheck: {checks: [SA1000]}", "map[checks:[S1* SA1000]]"},
		{"staticcheck", "gosimple: {checks: [all, -S1000]}, staticcheck: {checks: ['*', -SA1019]}", "map[checks:[all -S1000 -SA1019]]"},
	} {
		got := load(t, "linters-settings: {"+c[1]+"}").Settings(c[0]).(*anySettings).All
		same(t, c[1], fmt.Sprint(got), c[2])
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(0, v2+"linters: {default: all, settings: {lll: {words: a, rules: [{pattern: b}]}, custom: {house: {settings: {name: a}}}}, exclusions: {warn-unused: true, paths: [a], rules: [{path: a, source: b}]}}\nseverity: {default: a, rules: [{text: b}]}")
	f.Add(0, "linters: {presets: [bugs], enable: [stylecheck]}\nlinters-settings: {forbidigo: {forbid: [a]}, govet: {check-shadowing: true}, staticcheck: {checks: all}}\nissues: {exclude: [a], exclude-dirs: [b]}")
	f.Add(1, "version = '2'\n[linters.settings.lll]\nline-length = 22\n[[linters.exclusions.rules]]\npath = 'a'\ntext = 'b'")
	f.Add(2, `{"version": "2", "run": {"go": "1.24"}, "linters.enable": ["lll"]}`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, format int, text string) {
		path := write(t, filepath.Join(dir, "a"+[]string{".yml", ".toml", ".json"}[uint(format)%3]), text)
		cfg, err := golangci.Load(path)
		if err != nil {
			if !strings.HasPrefix(err.Error(), path) {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		issue := golangci.Issue{Linter: "lll", Text: "b", Path: filepath.Join(dir, "a.go"), Line: 1, Source: []byte("package b")}
		if first := cfg.Excludes(issue); cfg.Excludes(issue) != first {
			t.Error("the second answer differs")
		}
	})
}

func TestOddKeys(t *testing.T) {
	deep := strings.Repeat("a.", 200) + "a"
	if cfg := load(t, v2+deep+": 1"); len(cfg.Warnings) != 1 {
		t.Errorf("a key of many dots gives %q", cfg.Warnings)
	}
	_, err := golangci.Load(write(t, filepath.Join(t.TempDir(), "c.toml"), "a = 1\n[a]\n"))
	if err == nil || !strings.Contains(err.Error(), "not valid TOML") {
		t.Errorf("a key that is defined twice gives %v", err)
	}
}
