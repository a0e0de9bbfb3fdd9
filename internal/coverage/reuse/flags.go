package reuse

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/scope"
)

// repeatable are the flags of go test under which a second run does what the first
// did. The flag "" is the value of the one before it.
var repeatable = append(strings.Fields(`run skip short v timeout parallel cpu failfast fullpath json vet p
	race msan asan tags mod modcacherw trimpath buildvcs gcflags ldflags asmflags`), "")

// Obstacle says why no result of such a run can be reused, or gives "".
func Obstacle(b *scope.Build, flags scope.Flags) string {
	for _, f := range slices.Concat(b.Goflags, flags) {
		if !slices.Contains(repeatable, f.Name) {
			return "the flag -" + f.Name + " is set"
		}
	}
	return Emulated(b)
}

// Emulated says that the tests are for another platform, where go test finds a
// program to run them, or gives "".
func Emulated(b *scope.Build) string {
	if target := b.Context.GOOS + "/" + b.Context.GOARCH; target != runtime.GOOS+"/"+runtime.GOARCH {
		return fmt.Sprintf("the tests are built for %s", target)
	}
	return ""
}
