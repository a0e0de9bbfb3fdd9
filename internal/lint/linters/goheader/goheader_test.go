package goheader

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/rule"
)

func TestYears(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		path, written := filepath.Join(dir, name), time.Date(2023, 6, 1, 0, 0, 0, 0, time.UTC)
		testenv.Must(t, os.WriteFile(path, []byte(text), 0o644))
		testenv.Must(t, os.Chtimes(path, written, written))
	}
	write("committed.go", "")
	write("edited.go", "")
	for _, args := range [][]string{{"init"}, {"add", "."}, {"-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-m", "a"}} {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_COMMITTER_DATE=2021-06-01T00:00:00Z", "GIT_CONFIG_GLOBAL="+os.DevNull)
		testenv.Must(t, cmd.Run())
	}
	write("edited.go", "package p")
	write("new.go", "")

	for _, c := range []struct{ template, file, header, want string }{
		{"{{ YEAR }}", "committed.go", "2025", ""},
		{"{{ YEAR }}", "committed.go", "2021", "Expected:2025, Actual: 2021"},
		{"{{ YEAR-RANGE }}", "new.go", "2019-2025", ""},
		{"{{ MOD-YEAR }} {{ YEAR }}", "committed.go", "2021 2025", ""},
		{"{{ MOD-YEAR }}", "edited.go", "2023", ""},
		{"{{ MOD-YEAR }}", "new.go", "2023", ""},
		{"{{ MOD-YEAR-RANGE }}", "committed.go", "2019-2025", `Pattern ((20\d\d\-2021)|(2021)) doesn't match.`},
		{"Läuft", "new.go", "Löst", "Actual: öst\nExpected:äuft"},
	} {
		s := settings{Template: c.template, Year: 2025}
		current, err := s.compile(s.Year)
		testenv.Must(t, err)
		template, err := s.templateFor(filepath.Join(dir, c.file), current)
		testenv.Must(t, err)
		if _, got := template.mismatch(c.header); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestTheTemplateFileIsPartOfTheCacheKey(t *testing.T) {
	r, _ := rule.Lookup("goheader")
	base := t.TempDir()
	got := r.Reads(&settings{TemplatePath: "header.txt"}, rule.Env{Base: base})
	if len(got) != 1 || got[0] != filepath.Join(base, "header.txt") {
		t.Errorf("Reads gives %q", got)
	}
}
