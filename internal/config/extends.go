package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/module"

	"github.com/qualitygate/qualitygate/internal/config/yamlfile"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/gocmd"
)

// maxFiles bounds what one config extends, directly or not. A file that is reached
// twice counts twice, since the ways to reach it can multiply.
const maxFiles = 100

// A loader reads a config with all that it extends.
type loader struct {
	origins origins
	locate  func(dir, name string) string
	// read has every file so far, and open those that are being read, the outermost first.
	read, open []string
}

// load gives the tree of a file, laid over those that it extends, in their order.
func (l *loader) load(file string) (*yaml.Node, error) {
	tree, err := yamlfile.Read(file)
	if err != nil {
		return nil, err
	}
	l.origins.add(tree, file)
	l.read, l.open = append(l.read, file), append(l.open, file)
	defer func() { l.open = l.open[:len(l.open)-1] }()

	// A later format is refused before its keys are called unknown.
	var n int
	if value := lookup(tree, "version"); value != nil && value.Decode(&n) == nil && n > version {
		return nil, l.origins.problem(value, "the config has version %d, and this qualitygate reads version %d: upgrade it", n, version)
	}

	extends := lookup(tree, "extends")
	if extends == nil {
		return tree, nil
	}
	if extends.Kind != yaml.SequenceNode {
		return nil, l.origins.problem(extends, "extends: want a list such as [a, b], not %s", describe(extends))
	}
	below := new(yaml.Node)
	for _, name := range extends.Content {
		base, err := l.extend(name)
		if err != nil {
			return nil, err
		}
		below = merge(below, base, "overrides")
	}
	return merge(below, tree, "overrides"), nil
}

// extend loads one entry of `extends`.
func (l *loader) extend(name *yaml.Node) (*yaml.Node, error) {
	file, err := l.resolve(name.Value)
	if err != nil {
		return nil, l.origins.problem(name, "extends: %v", err)
	}
	if i := slices.IndexFunc(l.open, func(open string) bool { return source.Resolved(open) == source.Resolved(file) }); i >= 0 {
		var cycle []string
		for _, member := range append(slices.Clip(l.open[i:]), file) {
			cycle = append(cycle, source.Rel(filepath.Dir(l.open[0]), member))
		}
		return nil, l.origins.problem(name, "extends: the configs form a cycle: %s", strings.Join(cycle, " -> "))
	}
	if len(l.read) > maxFiles {
		return nil, l.origins.problem(name, "extends: the config extends more than %d files", maxFiles)
	}

	base, err := l.load(file)
	if err != nil {
		return nil, err
	}
	// Laying another tree over it would hide that mistake.
	if base.Kind != yaml.MappingNode && !yamlfile.IsNull(base) {
		return nil, l.origins.problem(base, "want keys with values, not %s", describe(base))
	}
	return base, nil
}

// resolve finds the file that the innermost open config names. As for the go
// command, a name is in a module if its first element is a host name.
func (l *loader) resolve(name string) (string, error) {
	if name == "" {
		return "", errors.New("want the path of a config")
	}
	file := l.locate(filepath.Dir(l.open[len(l.open)-1]), name)
	if module.CheckPath(path.Dir(name)) == nil {
		var err error
		if file, err = inModule(filepath.Dir(l.open[0]), name); err != nil {
			return "", err
		}
	}
	if !source.Exists(file) {
		return "", fmt.Errorf("there is no file %s", file)
	}
	return file, nil
}

// inModule finds MODULE/PATH in the version of the module that the project in dir requires.
func inModule(dir, name string) (string, error) {
	var candidates []string // the longest first
	for prefix := path.Dir(name); prefix != "."; prefix = path.Dir(prefix) {
		candidates = append(candidates, prefix)
	}

	// A vendor directory has only packages, so the module cache is asked even then.
	list := func(args ...string) ([]byte, error) {
		return gocmd.Command{Dir: dir}.Output(context.Background(), append([]string{"list", "-mod=readonly", "-e"}, args...)...)
	}
	out, err := list(append([]string{"-m", "-f={{if not .Error}}{{.Path}}{{end}}"}, candidates...)...)
	if err != nil {
		return "", err
	}
	required, _, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	if required == "" {
		return "", fmt.Errorf("%s is in no module that the project requires: add the module with `go get`, or write ./%[1]s for a path", name)
	}

	// Asking for a package downloads its module, and checks that against go.sum.
	cause, err := list("-find", "-f={{with .Error}}{{.Err}}{{end}}", required)
	if err != nil {
		return "", err
	}
	out, err = list("-m", "-f={{.Dir}}", required)
	if err != nil {
		return "", err
	}
	root := strings.TrimSpace(string(out))
	if root == "" {
		return "", fmt.Errorf("cannot download %s: %s", required, cmp.Or(strings.TrimSpace(string(cause)), "run `go mod download`"))
	}
	return filepath.Join(root, strings.TrimPrefix(name, required)), nil
}
