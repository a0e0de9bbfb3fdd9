package goheader

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/qualitygate/qualitygate/internal/sys/git"
)

// templateFor gives the current template, unless it has the year of a file's last change.
func (s settings) templateFor(path string, current *template) (*template, error) {
	if !current.modified {
		return current, nil
	}
	year, err := committedYear(path)
	if err != nil {
		return nil, err
	}
	if year == 0 {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		year = info.ModTime().Year()
	}
	return s.compile(year)
}

// committedYear gives the year of the last commit that changed a file. It gives 0
// if git does not have the file as it is now.
func committedYear(path string) (int, error) {
	repo, ctx := git.Repo{Dir: filepath.Dir(path)}, context.Background()
	if _, err := repo.Output(ctx, "diff", "--quiet", "HEAD", "--", path); err != nil {
		return 0, nil
	}
	out, err := repo.Output(ctx, "log", "-1", "--format=%cd", "--date=format:%Y", "--", path)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(cmp.Or(strings.TrimSpace(string(out)), "0"))
}
