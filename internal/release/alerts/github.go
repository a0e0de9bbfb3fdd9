package alerts

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/release/command"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
	"github.com/qualitygate/qualitygate/internal/sys/shell"
)

// A repository is one on GitHub, or on a GitHub Enterprise server.
type repository struct {
	// dir is the checkout, in which gh runs.
	dir string
	// host is "" for gh's default, and name is OWNER/NAME.
	host, name string
}

// locate finds the repository of the checkout in dir, or the named one on its
// host. gh api would take only the name from git's remotes, and so ask github.com
// about a repository on another server.
func locate(ctx context.Context, dir, name string) (repository, error) {
	repo := repository{dir: dir, name: name}
	if name != "" && os.Getenv("GH_HOST") != "" {
		return repo, nil
	}

	out, err := repo.gh(ctx, "browse", "--no-browser")
	if err != nil {
		// Only a checkout with no remote on GitHub leaves the host to gh's default.
		if name != "" && noRemote.MatchString(err.Error()) {
			return repo, nil
		}
		return repo, fmt.Errorf("cannot tell which repository to ask about: set release.alerts.repo and GH_HOST\n%w", err)
	}
	page, err := url.Parse(strings.TrimSpace(string(out)))
	if err != nil {
		return repo, err
	}

	repo.host = page.Host
	if name == "" {
		repo.name = strings.Trim(page.Path, "/")
	}
	return repo, nil
}

func (r repository) gh(ctx context.Context, args ...string) ([]byte, error) {
	// Colour would spoil the JSON, and a trace would copy secrets to stderr.
	env := append(os.Environ(), "GH_DEBUG=0", "DEBUG=", "GH_FORCE_TTY=", "CLICOLOR_FORCE=0", "GH_NO_UPDATE_NOTIFIER=1")
	if r.host != "" {
		env = append(env, "GH_HOST="+r.host) // --hostname would refuse a port
	}
	return command.Output(ctx, "gh "+args[0], shell.Command{Args: append([]string{"gh"}, args...), Dir: r.dir, Env: env})
}

// list gives the open items of every page, or of those before an error.
func list[T any](ctx context.Context, repo repository, endpoint string) ([]T, error) {
	out, err := repo.gh(ctx, "api", "--paginate", "repos/"+repo.name+"/"+endpoint+"?state=open&per_page=100")
	pages, decodeErr := gocmd.Decode[[]T](out)
	if err == nil && (decodeErr != nil || pages == nil || pages[0] == nil) {
		err = errors.New("the reply is not a JSON list")
	}
	return slices.Concat(pages...), err
}
