package measure

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/source"
)

// share gives the packages of a shard, and the shard with its Suite. The packages
// that have tests are assigned in turn, in an order that is the same on every
// platform, and so are the others, which go test only vets.
func share(all []*source.Package, shard record.Shard) ([]*source.Package, record.Shard) {
	if shard.Count == 0 {
		return slices.Clone(all), shard
	}

	var packages []*source.Package
	suite := sha256.New()
	turns := map[bool]int{}
	for _, pkg := range slices.SortedFunc(slices.Values(all), byImportPath) {
		fmt.Fprintln(suite, pkg.ImportPath)
		tested := hasTests(pkg)
		if turns[tested]%shard.Count == shard.Index-1 {
			packages = append(packages, pkg)
		}
		turns[tested]++
	}

	shard.Suite = fmt.Sprintf("%.8x", suite.Sum(nil))
	return packages, shard
}

func byImportPath(a, b *source.Package) int { return strings.Compare(a.ImportPath, b.ImportPath) }

func hasTests(pkg *source.Package) bool {
	return slices.ContainsFunc(pkg.Files, func(f *source.File) bool { return f.Test })
}
