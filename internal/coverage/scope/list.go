package scope

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/source"
)

// listing is a package as go list describes it.
type listing struct {
	ImportPath, Export, Dir                      string
	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles []string
	IgnoredGoFiles                               []string
	ImportMap                                    map[string]string
	Module                                       *struct{ GoMod string }
	Error                                        *struct{ Pos, Err string }
}

func (l *listing) builds(f *source.File) bool {
	return slices.Contains(l.GoFiles, f.Name()) || slices.Contains(l.CgoFiles, f.Name())
}

// ruledOut reports whether constraints leave nothing of the package.
func (l *listing) ruledOut() bool {
	return len(l.IgnoredGoFiles) > 0 && len(l.GoFiles)+len(l.CgoFiles)+len(l.TestGoFiles)+len(l.XTestGoFiles) == 0
}

// list describes the selected packages and all that they import.
func (ld loader) list(ctx context.Context) (map[string]*listing, error) {
	args := append([]string{"list", "-e", "-export", "-deps",
		"-json=ImportPath,Export,Dir,Module,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,IgnoredGoFiles,ImportMap,Error"}, ld.flags.Words()...)
	listings := map[string]*listing{}
	for _, pkg := range ld.selected {
		args, listings[pkg.ImportPath] = append(args, pkg.ImportPath), &listing{}
	}
	cmd := ld.Go(ctx, ld.project, args...)
	// An empty variable would let the value in the go command's own file through.
	cmd.Env = append(cmd.Env, "GOFLAGS="+ld.goflags.Goflags()+" -buildvcs=false")
	out, err := Output(cmd)
	errs := []error{err}
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		l := &listing{}
		err = decoder.Decode(l)
		listings[l.ImportPath], errs = l, append(errs, err)
		if l.Error != nil && !l.ruledOut() {
			cause := strings.TrimPrefix(l.Error.Pos+": ", ": ") + strings.TrimPrefix(l.Error.Err, "# "+l.ImportPath+"\n")
			errs = append(errs, fmt.Errorf("%s does not build:\n%s", l.ImportPath, cause))
		}
	}
	return listings, errors.Join(errs...)
}
