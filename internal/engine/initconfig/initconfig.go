// Package initconfig writes a project's first config: one that a team would keep,
// with the limits and exclusions that the project has given golangci-lint.
package initconfig

import (
	"cmp"
	"context"
	"slices"

	"github.com/qualitygate/qualitygate/internal/config/golangci"
	"github.com/qualitygate/qualitygate/internal/source"
)

// A Request names the project, and what the user has said of it.
type Request struct {
	Set *source.Set
	// Golangci is the absolute path of golangci-lint's config. Without it, one is looked for.
	Golangci string
	Tags     []string
}

// A draft is the config before it is spelled out.
type draft struct {
	// golangci is the path of that config from the root, or "".
	golangci string
	skip     []skipped
	exclude  []string

	cyclomatic, cognitive, tokens   limit
	complexityExclude, cloneExclude []string

	tags []string
	// targets has the names of the other builds that some files need.
	targets []string
	// unbuildable has globs for the files that do not compile on their own target.
	unbuildable []string
	// testCode has globs for tests and their helpers.
	testCode []string
}

type skipped struct{ name, why string }

type limit struct {
	value int
	why   string
}

// Config gives the text of a config for the set's root, and says what it takes from
// golangci-lint's config and what it does not replace.
func Config(ctx context.Context, req Request) (text []byte, notes []string, err error) {
	d := &draft{
		cyclomatic: limit{28, "more paths than a function's tests will take"},
		cognitive:  limit{50, "more nesting than a reviewer can follow"},
		tokens:     limit{150, "a shorter copy is seldom worth a shared function"},
		tags:       req.Tags,
		testCode:   testCode(req.Set),
	}

	tags := req.Tags
	if path := cmp.Or(req.Golangci, golangci.Find(req.Set.Root)); path != "" {
		old, err := golangci.Load(path)
		if err != nil {
			return nil, nil, err
		}
		notes = d.carryOver(old, req.Set)
		tags = slices.Concat(tags, old.Tags)
	}

	notes = append(notes, d.findTargets(ctx, req.Set, tags)...)
	return d.text(), notes, nil
}
