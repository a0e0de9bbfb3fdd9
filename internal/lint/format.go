package lint

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// A Formatted file has other text after the formatters than before.
type Formatted struct {
	File *source.File
	Text []byte
}

// formatOrder lets the stricter formatter have the last word, as under golangci-lint.
var formatOrder = []string{"gofmt", "gofumpt", "goimports", "gci"}

// Format runs the formatters one after the other on files of the request, whatever their platform. The
// files that it gives are of use even with an error.
func Format(req Request, files []*source.File) ([]Formatted, error) {
	var jobs []*formatJob
	built := map[formatScope][]rule.Formatter{}
	for _, f := range files {
		scope := formatScope{f.Package.Module, req.configFor(f.Package, f.Path)}
		if !req.formats(f, scope.cfg) {
			continue
		}
		if _, ok := built[scope]; !ok {
			formatters, err := req.formatters(scope)
			if err != nil {
				return nil, err
			}
			built[scope] = formatters
		}
		jobs = append(jobs, &formatJob{Formatted: Formatted{File: f}, formatters: built[scope]})
	}
	parallel.Each(jobs, (*formatJob).run)

	var changed []Formatted
	var errs []error
	for _, j := range jobs {
		errs = append(errs, j.err)
		if j.err == nil && !bytes.Equal(j.Text, j.File.Text()) {
			changed = append(changed, j.Formatted)
		}
	}
	return changed, errors.Join(errs...)
}

// A formatScope is the files that have the same formatters.
type formatScope struct {
	module *source.Module
	cfg    *config.Config
}

func (req Request) formats(f *source.File, cfg *config.Config) bool {
	if req.excluded(f.Package, f.Path) {
		return false
	}
	if cfg.Lint != nil {
		return cfg.Lint.Formats(f.Path, f.Text())
	}
	return !f.Generated()
}

// formatters builds those that are on, or gofmt if nothing has asked for any.
func (req Request) formatters(scope formatScope) ([]rule.Formatter, error) {
	asked := scope.cfg.Lint != nil && len(scope.cfg.Lint.Formatters) > 0
	if !asked && len(req.Enable) == 0 && !slices.Contains(scope.cfg.Skip, "gofmt") {
		req.Enable = []string{"gofmt"}
	}
	rules := slices.DeleteFunc(slices.Clone(rule.Rules()), func(r rule.Rule) bool { return r.NewFormatter == nil || !req.runsUnder(r, scope.cfg) })
	slices.SortFunc(rules, func(a, b rule.Rule) int {
		return cmp.Compare(slices.Index(formatOrder, a.Name), slices.Index(formatOrder, b.Name))
	})

	var formatters []rule.Formatter
	for _, r := range rules {
		format, err := r.NewFormatter(linterSettings(r, scope.cfg), req.env(scope.module))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.Name, err)
		}
		formatters = append(formatters, format)
	}
	return formatters, nil
}

type formatJob struct {
	Formatted
	formatters []rule.Formatter
	err        error
}

func (j *formatJob) run() {
	defer parallel.Recover(&j.err, "a formatter", j.File.Package.ImportPath)
	if j.err = j.File.Err(); j.err != nil {
		return
	}

	j.Text = slices.Clone(j.File.Text())
	for _, format := range j.formatters {
		var err error
		if j.Text, err = format(j.File.Path, j.Text); err != nil {
			j.err = finding.Problemf(j.File.Path, 0, "%v", err)
			return
		}
	}
}
