//go:build unix

package bench

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

var (
	dirFlag      = flag.String("dir", "", "the module to measure on, which is copied first")
	editFlag     = flag.String("edit", "", "the file in it, of a much-imported package, whose first function gets edited")
	golangciFlag = flag.String("golangci", ".golangci.yml", "its golangci-lint config, for the cases named linters")
	moreFlag     = flag.String("more", "bodyclose", "a linter that this config leaves off")
	runsFlag     = flag.Int("runs", 7, "runs of each tool in the cases that take seconds")
	slowFlag     = flag.Int("slow", 1, "runs of each tool in the cases that take minutes")

	binaryFlag = flag.String("binary", "", "the qualitygate to measure, instead of one built from this checkout")
	beforeFlag = flag.String("before", "", "an earlier qualitygate, as one more peer")
	keepFlag   = flag.String("keep", "", "a directory that keeps the copy, the caches and the samples for the next time")
	onlyFlag   = flag.String("only", "", "run just these programs, such as qualitygate,jscpd, and take the samples of the others from -keep")
)

// BenchmarkPeers prints one table.
func BenchmarkPeers(b *testing.B) {
	if *dirFlag == "" {
		b.Fatal("name a module: make bench DIR=path")
	}
	s := newSite(b)
	fmt.Print("\n", tableHead)

	gate := s.qualitygates("--only", "gate", "--no-cache", "./...")
	b.Run("gate", func(*testing.B) {
		jscpd := tool{"jscpd", "jscpd", s.dir, []string{"jscpd", "--format", "go", "--min-tokens", "100", "--min-lines", "10", "--silent", "."}}
		syntax := s.golangciLikeOurs("gocyclo, gocognit, dupl, godoclint")
		s.compare(row{name: "`--only gate`, no cache", runs: *runsFlag, before: s.forget(results)}, append(gate, jscpd, syntax)...)
	})
	b.Run("tenfold", func(*testing.B) {
		once, tenfold := gate[0], gate[0]
		once.name, tenfold.dir = "itself, on the source once", s.tenfold()
		s.compare(row{name: "`--only gate`, ten times the source", runs: *runsFlag}, tenfold, once)
	})

	b.Run("default", func(b *testing.B) {
		peer := s.golangciLikeOurs("gocyclo, gocognit, dupl, godoclint, govet, staticcheck, unused")
		s.cacheCases(b, "Full gate", append(s.qualitygates("./..."), peer))
	})
	b.Run("linters", func(b *testing.B) {
		ours := s.qualitygates("--golangci", *golangciFlag, "./...")[0]
		s.cacheCases(b, "The project's linters", []tool{ours, s.golangci("golangci-lint", *golangciFlag)})
		b.Run("more", func(*testing.B) { s.oneMoreLinter(ours) })
	})
}

// cacheCases compares tools with ever more in their caches. Each case leaves the
// caches as the next one needs them.
func (s *site) cacheCases(b *testing.B, name string, tools []tool) {
	b.Run("cold", func(*testing.B) {
		s.compare(row{name: name + ", all caches empty", runs: *slowFlag, before: s.forget(builds, results)}, tools...)
	})
	b.Run("built", func(*testing.B) {
		s.compare(row{name: name + ", only Go's build cache warm", runs: *slowFlag, before: func(t tool) {
			if _, err := os.Stat(s.cache(t, builds)); err != nil {
				s.measure(t)
			}
			s.forget(results)(t)
		}}, tools...)
	})
	b.Run("unchanged", func(*testing.B) {
		s.compare(row{name: name + ", nothing changed", runs: *runsFlag, primed: true}, tools...)
	})
	b.Run("edited", func(b *testing.B) {
		if *editFlag == "" {
			b.Skip("name a file to edit: make bench EDIT=file.go")
		}
		edit, undo := s.editor()
		defer undo()
		s.compare(row{name: name + ", one function body edited", runs: *slowFlag, primed: true, before: edit}, tools...)
	})
}

// oneMoreLinter compares a warm run that has one more linter with a cold run of
// that linter alone.
func (s *site) oneMoreLinter(ours tool) {
	more := ours
	more.args = slices.Insert(slices.Clone(ours.args), 1, "--enable", *moreFlag)
	alone := s.qualitygates("--only", *moreFlag, "--no-cache", "./...")[0]
	alone.name = "itself, with that linter alone and no cache"

	if s.runs(ours) {
		s.measure(ours)
	}
	s.compare(row{name: "The project's linters, and then " + *moreFlag + " too", runs: 1}, more, alone)
}

// qualitygates gives ours with these arguments, and the earlier one if there is one.
func (s *site) qualitygates(args ...string) []tool {
	tools := []tool{{"qualitygate", "qualitygate", s.dir, append([]string{s.ours}, args...)}}
	if *beforeFlag != "" {
		tools = append(tools, tool{"before", "the earlier qualitygate", s.dir, append([]string{*beforeFlag}, args...)})
	}
	return slices.Clip(tools)
}

// golangci gives the peer with no time limit and no cap on what it reports. It
// leaves its findings beside its caches.
func (s *site) golangci(name, config string) tool {
	return tool{"golangci-lint", name, s.dir, []string{
		"golangci-lint", "run", "--allow-parallel-runners", "--config", config, "--timeout", "0",
		"--uniq-by-line=false", "--max-issues-per-linter", "0", "--max-same-issues", "0",
		"--output.text.path", "stdout", "--output.json.path", filepath.Join(s.state, "golangci-lint.json"), "./...",
	}}
}

// golangciLikeOurs gives the peer with these linters, at our default limits.
func (s *site) golangciLikeOurs(linters string) tool {
	config := filepath.Join(s.b.TempDir(), "golangci.yml")
	testenv.Must(s.b, os.WriteFile(config, []byte(`version: "2"
linters:
  default: none
  enable: [`+linters+`]
  settings:
    gocyclo: {min-complexity: 16}
    gocognit: {min-complexity: 16}
    dupl: {threshold: 100}
    godoclint: {default: none, enable: [require-doc, require-pkg-doc]}
`), 0o666))
	return s.golangci(fmt.Sprintf("golangci-lint, %d linters", strings.Count(linters, ",")+1), config)
}
