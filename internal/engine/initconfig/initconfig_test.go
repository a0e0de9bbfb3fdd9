package initconfig_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/engine/initconfig"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/cyclop"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/dupl"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/gocognit"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/gocyclo"
	_ "github.com/qualitygate/qualitygate/internal/lint/rules"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
)

var files = strings.Fields(`main.go main_test.go zz_generated.go api/v1/api.pb.go api/v1/api.pb.gw.go api/v1/api.go
	api/v2/mock_api.go e2e/only_test.go gen/a.go gen/sub/b.go general/c.go odd/[id].go odd/i.go !bang/d.go examples/e.go`)

func write(t testing.TB, path, text string) {
	testenv.Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	testenv.Must(t, os.WriteFile(path, []byte(text), 0o666))
}

// project makes a repository whose module is in the directory svc.
func project(t testing.TB) (top string, set *source.Set) {
	top = t.TempDir()
	write(t, filepath.Join(top, ".git"), "")
	write(t, filepath.Join(top, "svc", "go.mod"), "module m\n")
	for _, name := range files {
		write(t, filepath.Join(top, "svc", name), "package p\n")
	}
	set, err := source.Open(source.Request{Dir: filepath.Join(top, "svc")})
	testenv.Must(t, err)
	return top, set
}

// carried reads the text back as a config.
func carried(t *testing.T, set *source.Set) (*config.Config, string) {
	text, notes, err := initconfig.Config(t.Context(), initconfig.Request{Set: set})
	testenv.Must(t, err)
	path := filepath.Join(set.Root, "written.yaml")
	write(t, path, string(text))
	cfg, err := config.Load(path, config.Flags{})
	testenv.Must(t, err)
	return cfg, strings.Join(notes, "\n")
}

func TestGlobsMatchTheFilesThatTheExpressionDoes(t *testing.T) {
	_, set := project(t)
	for expr, want := range map[string]string{
		`_test\.go`:              "**/*_test.go",
		`^e2e/.*_test\.go$`:      "e2e/**/*_test.go",
		`\.pb(\.gw)?\.go$`:       "**/*.pb.go **/*.pb.gw.go",
		`(^|/)(zz|mock)_.*\.go$`: "**/mock_*.go **/zz_*.go",
		`gen`:                    "**/*_generated.go **/gen **/general",
		`^api/v1/`:               "api/v1",
		`^main\.go$`:             "main.go",
		`^odd/\[id`:              `odd/\[id\].go`,
		`^odd/[^i]`:              `odd/**/\[id\].go`,
		`^!`:                     `\!bang`,
		`[qz]\.go$|a\.go$`:       "**/a.go",
		`absent`:                 "",
	} {
		write(t, filepath.Join(set.Root, ".golangci.yml"), fmt.Sprintf("{version: 2, linters: {exclusions: {paths: ['%s']}}}", expr))
		cfg, _ := carried(t, set)
		for _, file := range files {
			if got := glob.Any(cfg.Exclude, file); got != regexp.MustCompile(expr).MatchString(file) {
				t.Errorf("%s becomes %q, for which %s is %v", expr, cfg.Exclude, file, got)
			}
		}
		if got := strings.Join(cfg.Exclude, " "); got != want {
			t.Errorf("%s becomes %q, want %q", expr, got, want)
		}
	}
}

func TestWhatIsCarriedOver(t *testing.T) {
	const v2, nothing = `version: "2"` + "\nlinters:\n  default: none\n", "[] [] 28 50 150 [] []"
	for _, c := range []struct{ name, text, want, note string }{
		{"svc/.golangci.yaml", v2, nothing, "the gate runs the linters of .golangci.yaml"},
		{"svc/.golangci.toml", "version = '2'\n[linters]\ndefault = 'none'\nenable = ['gocognit']", "[] [gocognit] 28 30 150 [] []", "the limits of gocognit"},
		{"svc/.golangci.json", `{"linters": {"disable-all": true, "enable": ["cyclop"]}}`, "[**/examples] [cyclop] 10 50 150 [] []", ""},
		{".golangci.yml", v2 + "  exclusions: {paths: [^svc/gen/, ^api/]}", "[gen] [] 28 50 150 [] []", "of ../.golangci.yml"},
		{".golangci.yml", v2 + "  exclusions: {paths: [^gen/]}\nrun: {relative-path-mode: gomod}", "[gen] [] 28 50 150 [] []", ""},
		{".golangci.yml", v2 + "  exclusions: {paths-except: ['svc/[^g]']}", "[gen general] [] 28 50 150 [] []", ""},
		{".golangci.yml", v2 + "  exclusions: {paths: [svc]}", nothing, "excludes every file"},
		{".golangci.yml", v2 + "run: {tests: false}", "[**/*_test.go] [] 28 50 150 [] []", ""},
		{".golangci.yml", v2 + "  enable: [arangolint]\nissues: {new: true}", "[] [arangolint issues.new] 28 50 150 [] []", "skip: arangolint, issues.new"},

		// Only a linter that runs has a limit, and the lower of two holds.
		{".golangci.yml", v2 + "  enable: [gocyclo]\n  settings: {gocyclo: {min-complexity: '22'}, cyclop: {max-complexity: 3}}", "[] [gocyclo] 22 50 150 [] []", ""},
		{".golangci.yml", v2 + "  enable: [gocyclo, cyclop]", "[] [gocyclo cyclop] 10 50 150 [] []", ""},
		{".golangci.yml", v2 + "  enable: [gocyclo, cyclop]\n  settings: {cyclop: {max-complexity: 40, package-average: 5}}", "[] [gocyclo] 30 50 150 [] []", ""},
		{".golangci.yml", v2 + "  enable: [gocognit]\n  settings: {gocognit: {min-complexity: -1}}", nothing, ""},

		{".golangci.yml", v2 + "  enable: [dupl, cyclop]\n  settings: {dupl: {threshold: 90}}\n  exclusions: {rules: [{path-except: 'svc/[^a]', linters: [dupl, cyclop]}]}", "[] [cyclop dupl] 10 50 90 [api] [api]", ""},
		{".golangci.yml", v2 + "  enable: [gocognit, cyclop]\n  exclusions: {rules: [{path: api, linters: [cyclop]}, {path: gen, text: high}]}", "[] [cyclop gocognit] 10 30 150 [] []", ""},
	} {
		top, set := project(t)
		write(t, filepath.Join(top, c.name), c.text)
		cfg, notes := carried(t, set)

		got := fmt.Sprint(cfg.Exclude, cfg.Skip)
		for _, key := range strings.Fields("complexity.cyclomatic complexity.cognitive dupdetect.tokens complexity.exclude dupdetect.exclude") {
			got += fmt.Sprint(" ", cfg.Field(key))
		}
		if got != c.want || !strings.Contains(notes, c.note) {
			t.Errorf("%q gives %s and %q, want %s and %q", c.text, got, notes, c.want, c.note)
		}
	}
}

func TestAConfigThatCannotBeReadIsNamedWithItsLine(t *testing.T) {
	_, set := project(t)
	for _, text := range []string{"run:\n  tests: [", "run:\n  tests: maybe", "run:\n  skip-dirs: {a: b}", "run:\n  skip-dirs: ['*.go']"} {
		write(t, filepath.Join(set.Root, ".golangci.yml"), text)
		if _, _, err := initconfig.Config(t.Context(), initconfig.Request{Set: set}); err == nil || !strings.Contains(err.Error(), ".golangci.yml:2: ") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func FuzzWhatIsCarriedOverIsAConfig(f *testing.F) {
	f.Add("version: '2'\nlinters:\n  enable: [dupl]\n  settings: {gocyclo: {min-complexity: 9}, staticcheck: {checks: [all, -SA1*]}}\n" +
		"  exclusions: {paths: [gen, '\\[id'], rules: [{path: _test, linters: [dupl]}, {text: SA1019}]}\n")
	f.Add("run: {tests: false, skip-dirs: api}\nlinters-settings: {dupl: {threshold: 1}, govet: {disable: assign}}\nissues: {exclude: [S1002]}\n")
	_, set := project(f)
	f.Fuzz(func(t *testing.T, text string) {
		write(t, filepath.Join(set.Root, ".golangci.yml"), text)
		if _, _, err := initconfig.Config(t.Context(), initconfig.Request{Set: set}); err != nil {
			if !strings.Contains(err.Error(), ".golangci.yml") {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		cfg, _ := carried(t, set)
		if idle := glob.Unmatched(slices.Concat(cfg.Exclude, config.Get[[]string](cfg, "complexity.exclude"), config.Get[[]string](cfg, "dupdetect.exclude")), files); len(idle) > 0 {
			t.Fatalf("%q match no file", idle)
		}
	})
}
