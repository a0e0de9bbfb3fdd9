package linters_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	_ "github.com/qualitygate/qualitygate/internal/lint/linters"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/govet"
	_ "github.com/qualitygate/qualitygate/internal/lint/linters/staticcheck"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func TestFixtures(t *testing.T) {
	for _, f := range fixtures(t) {
		t.Run(f.linter, func(t *testing.T) {
			t.Parallel()
			if len(rulesOf(f.linter)) == 0 {
				t.Fatalf("%s: linters.go lists no such linter", f.path)
			}
			m := &module{fixture: f, dir: f.unpack(t)}

			// All are built before any runs, and the defaults run again at the end:
			// no config's settings may leak into another's.
			runs := map[string]run{}
			for _, variant := range f.variants() {
				r, err := m.build(variant)
				want, refused := f.file(variant + "error")
				switch {
				case refused && (err == nil || !strings.Contains(err.Error(), strings.TrimSpace(want))):
					t.Errorf("%syml: got error %v, want %s", variant, err, want)
				case !refused && err != nil:
					t.Errorf("%syml: %v", variant, err)
				case !refused:
					runs[variant] = r
				}
			}
			for _, variant := range append(f.variants(), "") {
				if r, ok := runs[variant]; ok {
					findings, text := r(t)
					f.compare(t, variant, findings, text)
				}
			}
		})
	}
}

// compare checks the findings, and the text once it is fixed or formatted.
func (f fixture) compare(t *testing.T, variant, findings, text string) {
	t.Helper()
	for name, got := range map[string]string{variant + "want": findings, variant + "golden": text} {
		want, ok := f.file(name)
		if !ok && f.formatter() == strings.HasSuffix(name, "golden") {
			t.Errorf("%s has no %s", f.path, name)
		}
		if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(got, "\n")); ok && diff != "" {
			t.Errorf("%s: %s (-want +got):\n%s", f.path, name, diff)
		}
	}
}

func TestEveryLinterHasFixtures(t *testing.T) {
	fires, misses, configured := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, f := range fixtures(t) {
		for _, variant := range f.variants() {
			if _, refused := f.file(variant + "error"); refused {
				continue
			}
			result := f.result(variant)
			fires[f.linter] = fires[f.linter] || result != "" && result != string(f.first().Data)
			configured[f.linter] = configured[f.linter] || result != f.result("")
		}
		for _, mark := range f.nearMisses() {
			misses[f.linter] = true
			if slices.ContainsFunc(strings.Split(f.result(""), "\n"), func(line string) bool { return strings.HasPrefix(line, mark) }) {
				t.Errorf("%s: the near miss at %s is a finding", f.path, mark)
			}
		}
	}

	for _, r := range rule.Rules() {
		if r.Group != rule.Linters && r.Group != rule.Formatters || r.New == nil && r.NewFormatter == nil {
			continue
		}
		if r.Summary == "" && r.Page == "" || r.Needs == 0 {
			t.Errorf("%s lacks its Summary or Needs", r.Name)
		}
		if !fires[r.Name] {
			t.Errorf("%s has no fixture on which it fires", r.Name)
		}
		if !misses[r.Name] && r.Group == rule.Linters {
			t.Errorf("%s has no fixture with a near miss", r.Name)
		}
		if !configured[r.Name] && r.Settings != nil {
			t.Errorf("%s has no fixture in which a setting changes the result", r.Name)
		}
	}
}
