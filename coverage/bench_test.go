package coverage_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/cover"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

var profileSize = flag.Int64("profile-bytes", 1<<30, "the size of BenchmarkRead's profile")

// BenchmarkRead merges a profile that repeats its blocks, as one does that
// -coverpkg has made for many packages, beside the library that only parses it.
func BenchmarkRead(b *testing.B) {
	source, test := program(1, 2000)
	dir, s := module(b, source, test)
	b.Setenv("LOG", os.DevNull)
	goTest(b, dir, "-covermode=atomic", "-coverprofile=c.out")
	mode, blocks, _ := strings.Cut(read(b, filepath.Join(dir, "c.out")), "\n")
	f, err := os.Create(filepath.Join(dir, "big.out"))
	testenv.Must(b, err)
	defer f.Close()
	for size, text := int64(0), mode+"\n"; size < *profileSize; size, text = size+int64(len(text)), blocks {
		_, err := f.WriteString(text)
		testenv.Must(b, err)
	}
	b.Run("qualitygate", func(b *testing.B) {
		for b.Loop() {
			_, err := s.Read(b.Context(), f.Name())
			testenv.Must(b, err)
		}
	})
	b.Run("ParseProfiles", func(b *testing.B) {
		for b.Loop() {
			_, err := cover.ParseProfiles(f.Name())
			testenv.Must(b, err)
		}
	})
}
