package initconfig_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/coverage"
	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/engine/initconfig"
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
	text, notes, err := initconfig.Config(set)
	testenv.Must(t, err)
	path := filepath.Join(t.TempDir(), source.ConfigName)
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
	const v2, nothing = `version: "2"` + "\n", "[] [] 16 16 [] []"
	for _, c := range []struct{ name, text, want, note string }{
		{"svc/.golangci.yaml", v2, nothing, "carried over from .golangci.yaml: nothing"},
		{"svc/.golangci.toml", "version = '2'", nothing, "only YAML and JSON"},
		{"svc/.golangci.json", "{\n\t\"linters-settings\": {\"cyclop\": {\"max-complexity\": 9}}\n}", "[**/examples] [] 9 16 [] []", "exclude, complexity.cyclomatic"},
		{".golangci.yml", v2 + "linters: {exclusions: {paths: [^svc/gen/, ^api/, '']}}", "[gen] [] 16 16 [] []", "from ../.golangci.yml: exclude"},
		{".golangci.yml", v2 + "linters: {exclusions: {paths-except: ['svc/[^g]']}}", "[gen general] [] 16 16 [] []", ""},
		{".golangci.yml", "issues: {exclude-dirs-use-default: false}", nothing, ""},
		{".golangci.yml", "run: {skip-dirs-use-default: false, skip-files: [main.go]}", "[**/main.go] [] 16 16 [] []", ""},
		{".golangci.yml", v2 + "linters: {settings: {staticcheck: {checks: [-*, SA*, ST*, S*, -S1002, -S100]}}}", "[] [S1002] 16 16 [] []", ""},
		{".golangci.yml", v2 + "linters: {settings: {govet: {disable: [doccover]}, gocognit: {min-complexity: -1}}}", nothing, ""},
		{".golangci.yml", v2 + "linters: {exclusions: {rules: [{path-except: 'svc/[^a]', linters: [dupl, cyclop]}]}}", "[] [] 16 16 [api] [api]", ""},
		{".golangci.yml", v2 + "linters: {exclusions: {rules: [{path: gen, text: SA1019}, {source: x, text: SA1019}]}}", nothing, "2 exclusion rules"},
	} {
		top, set := project(t)
		write(t, filepath.Join(top, c.name), c.text)
		cfg, notes := carried(t, set)
		got := fmt.Sprint(cfg.Exclude, cfg.Skip, config.Get[int](cfg, "complexity.cyclomatic"), config.Get[int](cfg, "complexity.cognitive"), config.Get[[]string](cfg, "complexity.exclude"), config.Get[[]string](cfg, "dupdetect.exclude"))
		if got != c.want || !strings.Contains(notes, c.note) || config.Get[coverage.Options](cfg, "coverage").Exclude != nil {
			t.Errorf("%q gives %s and %q, want %s and %q", c.text, got, notes, c.want, c.note)
		}
	}
}

func TestAConfigThatCannotBeReadIsNamedWithItsLine(t *testing.T) {
	_, set := project(t)
	for _, text := range []string{"run:\n  tests: [", "run:\n  tests: maybe", "run:\n  skip-dirs: {a: b}", "run:\n  skip-dirs: ['*.go']"} {
		write(t, filepath.Join(set.Root, ".golangci.yml"), text)
		if _, _, err := initconfig.Config(set); err == nil || !strings.Contains(err.Error(), ".golangci.yml:2: ") {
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
		if _, _, err := initconfig.Config(set); err != nil {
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
