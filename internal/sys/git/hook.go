package git

import (
	"slices"
	"strings"
)

// Unbind gives an environment without what git sets for a hook, less the names in
// keep. With those, git in another directory would write to the user's repository.
func Unbind(env, keep []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}, name) && !slices.Contains(keep, name)
	})
}
