package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// bindings tie git to one repository, or change how it reads paths. git sets them
// for a hook. They are those of `git rev-parse --local-env-vars` without
// GIT_CONFIG_COUNT and GIT_CONFIG_PARAMETERS, which CI systems use for credentials.
var bindings = strings.Fields(`GIT_DIR GIT_WORK_TREE GIT_IMPLICIT_WORK_TREE GIT_COMMON_DIR GIT_INDEX_FILE GIT_PREFIX
	GIT_INTERNAL_SUPER_PREFIX GIT_CONFIG GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_QUARANTINE_PATH
	GIT_GRAFT_FILE GIT_SHALLOW_FILE GIT_NO_REPLACE_OBJECTS GIT_REPLACE_REF_BASE
	GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS`)

// Unbind gives an environment without what git sets for a hook, less the names in
// keep. With those, git in another directory would write to the user's repository,
// and git in a subdirectory would take it for the top of the work tree.
func Unbind(env, keep []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(bindings, name) && !slices.Contains(keep, name)
	})
}

// pendingIndex reports whether GIT_INDEX_FILE names the index of a commit that is
// being made in gitDir. A hook that runs us in another repository passes on the
// index of its own, which would list the wrong files.
func pendingIndex(gitDir string) bool {
	index := os.Getenv("GIT_INDEX_FILE")
	if !filepath.IsAbs(index) {
		return false // git leaves only the default, .git/index, relative
	}

	theirs, err := os.Stat(filepath.Join(filepath.Dir(index), "HEAD"))
	if err != nil {
		return true // a tool's temporary index, in no repository
	}
	ours, _ := os.Stat(filepath.Join(gitDir, "HEAD")) // what is missing is not the same file
	return os.SameFile(ours, theirs)
}
