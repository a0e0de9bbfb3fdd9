// Package git asks the user's own git about a repository. It changes no work tree,
// index or ref, and its errors name the command that fixes them.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

// A Repo is a work tree, seen from a directory in it.
type Repo struct {
	// Dir is where git runs. Paths that are passed and returned are relative to it.
	Dir string
	// Prefix is the way from the top of the work tree to Dir: "" or "a/b/".
	Prefix string
	// Shallow says that history was cut off, as CI systems do by default.
	Shallow bool

	// keep names the variables of a hook that git still gets.
	keep []string
}

// Open finds the repository that holds dir. GIT_DIR counts only where there is
// none: git sets it for a hook, without saying where the work tree is.
func Open(ctx context.Context, dir string) (*Repo, error) {
	r := &Repo{Dir: dir}
	args := []string{"rev-parse", "--is-shallow-repository", "--absolute-git-dir", "--show-prefix"}
	out, err := r.Output(ctx, args...)
	if noRepository(err) && os.Getenv("GIT_DIR") != "" {
		r.keep = bindings
		out, err = r.Output(ctx, args...)
	}
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("git is not installed, or not in PATH: install it to compare with a ref")
	case noRepository(err):
		return nil, fmt.Errorf("%s is not in a git repository: run this in a clone, or make one with `git init`", dir)
	case err != nil:
		return nil, err
	}

	shallow, rest, _ := strings.Cut(strings.TrimSuffix(string(out), "\n"), "\n")
	gitDir, prefix, _ := strings.Cut(rest, "\n")
	r.Shallow, r.Prefix = shallow == "true", prefix
	if pendingIndex(gitDir) {
		r.keep = append([]string{"GIT_INDEX_FILE"}, r.keep...)
	}
	return r, nil
}

func noRepository(err error) bool {
	return err != nil && strings.Contains(err.Error(), "not a git repository")
}

// Output runs git in r.Dir and gives its stdout. Paths are taken literally, and
// an error has git's own words.
func (r *Repo) Output(ctx context.Context, args ...string) ([]byte, error) {
	var stdout bytes.Buffer
	err := r.run(ctx, nil, &stdout, args...)
	return stdout.Bytes(), err
}

func (r *Repo) run(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) error {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs", "--no-optional-locks"}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = r.Dir, stdin, stdout, &stderr
	cmd.Env = append(Unbind(os.Environ(), r.keep), "LC_ALL=C", "GIT_TERMINAL_PROMPT=0")

	if err := cmd.Run(); err != nil {
		return fmt.Errorf("git %s: %w\n%s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return nil
}

// List is Output for a command that is given -z: it splits at the NUL bytes.
func (r *Repo) List(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.Output(ctx, args...)
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == 0 }), err
}

// InLFS lists the files below r.Dir that Git LFS stores.
func (r *Repo) InLFS(ctx context.Context) ([]string, error) {
	return r.List(ctx, "--no-literal-pathspecs", "ls-files", "-z", "--", ":(attr:filter=lfs)")
}

// Commit gives the hash of the commit that a user's ref names. Pass on the hash
// and not the ref, which could be read as an option or a path.
func (r *Repo) Commit(ctx context.Context, ref string) (string, error) {
	hash, err := r.Find(ctx, ref)
	switch {
	case hash != "" || err != nil:
		return hash, err
	case r.Shallow:
		return "", fmt.Errorf("this shallow clone does not have %q: %s", ref, unshallow)
	}
	return "", fmt.Errorf("unknown git ref %q: see `git tag` and `git branch --all`, or get it with `git fetch --tags`", ref)
}

// Find is Commit for a ref that may not exist, for which it gives "".
func (r *Repo) Find(ctx context.Context, ref string) (string, error) {
	out, err := r.Output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 || bytes.HasPrefix(out, []byte("^")) {
		return "", nil
	}
	return strings.TrimSpace(string(out)), err
}

const unshallow = "run `git fetch --unshallow --tags`, or check out with `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab"

// MergeBase gives the hash of the commit at which HEAD left a user's ref.
func (r *Repo) MergeBase(ctx context.Context, ref string) (string, error) {
	commit, err := r.Commit(ctx, ref)
	if err != nil {
		return "", err
	}

	out, err := r.Output(ctx, "merge-base", commit, "HEAD")
	switch {
	case err == nil:
		return strings.TrimSpace(string(out)), nil
	case r.Shallow:
		return "", fmt.Errorf("this shallow clone does not have the merge base of %q and HEAD: %s", ref, unshallow)
	}
	return "", fmt.Errorf("%q and HEAD have no commit in common: name the branch that this one started from", ref)
}

// Files lists the files that a commit has at or below path.
func (r *Repo) Files(ctx context.Context, commit, path string) ([]string, error) {
	return r.List(ctx, "ls-tree", "-r", "-z", "--name-only", commit, "--", path)
}

// Read gives a file as a commit has it, and whether it has it.
func (r *Repo) Read(ctx context.Context, commit, path string) (data []byte, found bool, err error) {
	if files, err := r.Files(ctx, commit, path); err != nil || len(files) == 0 {
		return nil, false, err
	}
	data, err = r.Output(ctx, "cat-file", "blob", commit+":./"+path)
	return data, err == nil, err
}
