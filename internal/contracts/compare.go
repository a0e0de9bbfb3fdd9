package contracts

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/qualitygate/qualitygate/internal/contracts/change"
	"github.com/qualitygate/qualitygate/internal/contracts/goapi"
	"github.com/qualitygate/qualitygate/internal/contracts/jsondiff"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/source"
)

// compareWithFile adds a contract's differences from its snapshot to the result.
func (r *run) compareWithFile(ctx context.Context, name string) error {
	file, exists := r.files[name]
	if !exists {
		r.Changes = append(r.Changes, r.whole(name, change.Unclassified, "has no snapshot yet"))
		return nil
	}
	now := r.current[name]
	changes, err := r.changes(ctx, name, file, now)
	if err != nil {
		return err
	}
	r.Changes = append(r.Changes, changes...)

	if name == apiName && file.format() == 1 {
		r.warn("%s has format 1, which cannot show a change to the order of fields, to unexported embedded structs or to the go line: run `qualitygate contracts --update`",
			source.Rel(r.Set.Root, file.path))
	}
	if changes != nil && now != nil {
		label := source.Rel(r.Set.Root, file.path)
		r.Diff += udiff.Unified("a/"+label, "b/"+label, file.text, now.file)
	}
	return nil
}

// whole makes a finding about a contract as a whole.
func (r *run) whole(name, class, reason string) finding.Finding {
	f := change.New(class, finding.Place{File: r.path(name), Line: 1}, name, reason)
	f.Metric = name
	return f
}

// changes gives the differences between a file and a contract, which is nil if it is gone.
func (r *run) changes(ctx context.Context, name string, file stored, now *snapshot) ([]finding.Finding, error) {
	if now != nil && file.text == now.file {
		return nil, nil
	}

	old, err := file.parse()
	switch {
	case err != nil:
		return nil, err
	case now == nil:
		return []finding.Finding{r.whole(name, change.Breaking, "the contract is gone, and its snapshot is left over")}, nil
	case old.kind != now.kind:
		return []finding.Finding{r.whole(name, change.Breaking, change.FromTo("output", old.kind, now.kind))}, nil
	}

	r.Options.Commands[name].ignore(old) // to ignore a path is not to remove it
	found := differences(ctx, name, file.path, old, now)
	for i, f := range found {
		found[i].Metric, found[i].Change = name, r.classOf(name, f)
	}
	return found, nil
}

// classOf applies what the user has said about a kind of change.
func (r *run) classOf(name string, f finding.Finding) string {
	said := r.unclassifiedIn(name)
	switch {
	case name == apiName && f.Symbol == goapi.GoLine && r.Options.RaisedGo == change.Compatible:
		return change.Compatible
	case f.Change == change.Unclassified && said != "" && said != change.Patch:
		return said
	}
	return f.Change
}

// unclassifiedIn gives what a contract's unclassified changes count as, or "".
func (r *run) unclassifiedIn(name string) string {
	return cmp.Or(r.Unclassified, r.Options.Commands[name].Unclassified)
}

func differences(ctx context.Context, name, path string, old, now *snapshot) (found []finding.Finding) {
	switch {
	case now.kind == goAPI:
		return now.api.Since(ctx, old.api)
	case now.kind == jsonOutput:
		for _, d := range jsondiff.Compare(old.json, now.json) {
			f := change.New(d.Class, d.At, name+": "+d.Path, d.Reason)
			f.Symbol = d.Path
			found = append(found, f)
		}
	case old.body != now.body:
		line, was, is := firstDifference(old.body, now.body)
		at := finding.Place{File: path, Line: 1 + min(line, strings.Count(old.body, "\n"))}
		found = append(found, change.New(change.Unclassified, at, name, change.FromTo("text", was, is)))
	}
	return found
}

// firstDifference gives the number of the first line that differs, and quotes both sides.
func firstDifference(a, b string) (line int, was, is string) {
	for {
		inA, restA, moreA := strings.Cut(a, "\n")
		inB, restB, moreB := strings.Cut(b, "\n")
		if line++; inA != inB || !moreA || !moreB {
			return line, quoteLine(inA, moreA), quoteLine(inB, moreB)
		}
		a, b = restA, restB
	}
}

func quoteLine(line string, exists bool) string {
	if !exists {
		return "its end"
	}
	return strconv.Quote(line)
}
