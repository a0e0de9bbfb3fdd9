package remote

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/qualitygate/qualitygate/internal/lanes/plan"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/git"
	"github.com/qualitygate/qualitygate/internal/sys/scratch"
)

// A tree is the local directory that is sent: the checkout, or a fresh clone.
type tree struct {
	dir string
	// request has paths that are relative to dir.
	request record.Request
	plan    *plan.Plan
	remove  func()
}

// open finds the tree and plans in it, so that a bad request needs no connection.
func (t *tree) open(ctx context.Context, project *plan.Project, req record.Request) (err error) {
	// The whole repository, since a module may refer to its neighbours.
	t.dir, t.request = source.Top(project.Root), req
	t.request.Dir = source.Rel(t.dir, req.Dir)
	if req.Config != "" {
		if t.request.Config = source.Rel(t.dir, req.Config); !source.Within(t.dir, req.Config) {
			return fmt.Errorf("--config: %s would not reach the remote: it is outside of %s", req.Config, t.dir)
		}
	}

	if req.Ref != "" {
		if err := t.clone(ctx, req.Ref); err != nil {
			return err
		}
	}
	t.plan, err = plan.Make(rooted(t.request, t.dir))
	return err
}

// rooted resolves the paths of a request that are relative to a tree.
func rooted(req record.Request, tree string) record.Request {
	req.Dir = filepath.Join(tree, req.Dir)
	if req.Config != "" {
		req.Config = filepath.Join(tree, req.Config)
	}
	return req
}

// clone is made here, so that the ref need not be pushed, and the remote needs
// no access to the origin.
func (t *tree) clone(ctx context.Context, ref string) error {
	repo, err := git.Open(ctx, t.dir)
	if err != nil {
		return err
	}
	commit, err := repo.Commit(ctx, ref)
	if err != nil {
		return err
	}

	temp, err := scratch.New()
	if err != nil {
		return err
	}
	t.dir, t.remove = temp.Path, func() { temp.Close() }

	if err := repo.Clone(ctx, commit, t.dir); err != nil {
		return fmt.Errorf("cannot clone %s\n%w", ref, err)
	}
	return nil
}

var wildcards = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)

// rules gives rsync's filter rules, each ended by a NUL. "-" keeps a path as the
// remote has it, and "H" hides it from the sender, so that the remote has none.
func (t *tree) rules(ctx context.Context) (string, error) {
	if t.request.Ref != "" {
		return "", nil
	}

	var rules strings.Builder
	// All lanes share the tree, so one must not delete what another keeps.
	for _, name := range t.plan.Lanes.Names() {
		for _, kept := range t.plan.Lanes[name].RemoteExclude {
			fmt.Fprintf(&rules, "- %s\x00", path.Join("/", source.Rel(t.dir, t.plan.Root), kept))
		}
	}
	rules.WriteString("H .git\x00")
	if _, err := os.Stat(filepath.Join(t.dir, ".git")); errors.Is(err, os.ErrNotExist) {
		return rules.String(), nil
	}

	ignored, err := (&git.Repo{Dir: t.dir}).List(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return "", err
	}
	for _, name := range ignored {
		if strings.ContainsAny(name, "*?[") { // only then is a backslash an escape
			name = wildcards.Replace(name)
		}
		fmt.Fprintf(&rules, "H /%s\x00", name)
	}
	return rules.String(), nil
}
