package measure

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/source"
)

// share gives the packages of a shard, and the shard with its Suite. The packages
// that have tests are assigned in turn or by their times, in a way that is the same
// on every platform. The others, which go test only vets, are assigned in turn.
func share(all []*source.Package, shard record.Shard, seconds map[string]float64) ([]*source.Package, record.Shard) {
	if shard.Count == 0 {
		return slices.Clone(all), shard
	}

	all = slices.SortedFunc(slices.Values(all), byImportPath)
	balanced := balance(all, shard.Count, seconds)

	var packages []*source.Package
	suite := sha256.New()
	turns := map[bool]int{}
	for _, pkg := range all {
		fmt.Fprintln(suite, pkg.ImportPath)
		tested := HasTests(pkg)
		index := turns[tested] % shard.Count
		turns[tested]++

		// Jobs with other times would leave packages out, so their shards must not merge.
		if chosen, ok := balanced[pkg]; ok {
			index = chosen
			fmt.Fprintln(suite, index)
		}
		if index == shard.Index-1 {
			packages = append(packages, pkg)
		}
	}

	shard.Suite = fmt.Sprintf("%.8x", suite.Sum(nil))
	return packages, shard
}

// balance gives each package with tests, the slowest first, to the shard that has
// the least to do. A package without a time is taken to need the mean.
func balance(all []*source.Package, count int, seconds map[string]float64) map[*source.Package]int {
	if len(seconds) == 0 {
		return nil
	}

	// Whole numbers add up to the same in any order, and on any processor.
	millis, sum := map[string]int{}, 0
	for path, s := range seconds {
		millis[path] = max(1, int(s*1000))
		sum += millis[path]
	}
	cost := func(pkg *source.Package) int { return cmp.Or(millis[pkg.ImportPath], sum/len(millis)) }

	tested := slices.DeleteFunc(slices.Clone(all), func(pkg *source.Package) bool { return !HasTests(pkg) })
	slices.SortStableFunc(tested, func(a, b *source.Package) int { return cost(b) - cost(a) })

	assigned, load := map[*source.Package]int{}, make([]int, count)
	for _, pkg := range tested {
		assigned[pkg] = slices.Index(load, slices.Min(load))
		load[assigned[pkg]] += cost(pkg)
	}
	return assigned
}

func byImportPath(a, b *source.Package) int { return strings.Compare(a.ImportPath, b.ImportPath) }

// HasTests reports whether a package has a test file, for any platform.
func HasTests(pkg *source.Package) bool {
	return slices.ContainsFunc(pkg.Files, func(f *source.File) bool { return f.Test })
}
