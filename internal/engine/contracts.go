package engine

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/contracts"
	"github.com/qualitygate/qualitygate/internal/source"
)

// Contracts is the contracts gate.
type Contracts struct {
	// Names are the contracts to look at. None means all.
	Names []string
	// Check compares, which is the default, and Update rewrites the snapshots.
	Check, Update bool
	// Since, if set, is a git ref to compare with as well.
	Since *string
	// Unclassified, if set, is what unclassified changes count as.
	Unclassified string
}

func (Contracts) name() string { return "contracts" }

func (t Contracts) run(ctx context.Context, j *job) error {
	if t.Update && (t.Check || t.Since != nil) {
		return errors.New("--update does not go with --check or --since: run it first, and then check")
	}
	if t.Since != nil && *t.Since == "" {
		return errors.New("--since needs a git ref, such as the last tag")
	}

	req, err := j.contractsRequest()
	if err != nil {
		return err
	}
	req.Names, req.NoCache, req.Unclassified = t.Names, j.NoCache, t.Unclassified
	if t.Since != nil {
		req.Since = *t.Since
	}

	do := contracts.Check
	if t.Update {
		do = contracts.Update
	}
	result, err := do(ctx, req)
	outcome := contractsOutcome{result, t.Update, j.acceptCommand(t.Names)}
	outcome.fill(j.report, req.Options.Changelog)
	if result.Since == nil {
		return err
	}
	_, err = result.Since.Allows("")
	return err
}

// contractsRequest opens the whole project, wherever in it we are: its snapshots
// are of all of it.
func (j *job) contractsRequest() (contracts.Request, error) {
	if err := j.locate(); err != nil {
		return contracts.Request{}, err
	}
	err := j.open([]string{filepath.Join(j.set.Root, "...")})
	// Where there is no Go package, there may still be commands.
	if _, empty := errors.AsType[source.NoMatch](err); err != nil && !empty {
		return contracts.Request{}, err
	}

	if len(j.report.Problems) > 0 {
		return contracts.Request{}, errors.New("no contract was looked at, since some packages would be missing")
	}
	return contracts.Request{Set: j.set, AllModules: j.AllModules, Options: config.Get[contracts.Options](j.config, "contracts"), Progress: j.Progress}, nil
}
