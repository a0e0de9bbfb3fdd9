package engine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/qualitygate/qualitygate/internal/coverage/measure"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/glob"
	"github.com/qualitygate/qualitygate/internal/sys/watch"
)

func (t Coverage) measureRequest(j *job) (measure.Request, error) {
	req := measure.Request{Flags: append(scope.Tags(j.Tags), scope.ParseFlags(t.Data.TestFlags)...), Output: t.Data.Output, Progress: j.Progress}
	req.PerTest = t.PerTest || t.TestsFor != nil
	if err := t.checkFlags(); err != nil {
		return req, err
	}

	if t.Data.Exec != nil {
		req.Exec = *t.Data.Exec
		if strings.TrimSpace(req.Exec) == "" {
			return req, errors.New("--exec: the command is empty")
		}
	}
	if t.Shard == nil {
		return req, nil
	}
	var err error
	req.Shard, err = parseShard(*t.Shard, t.Out)
	return req, err
}

var shardFlag = regexp.MustCompile(`^(\d{1,9})/(\d{1,9})$`)

func parseShard(text, out string) (record.Shard, error) {
	var shard record.Shard
	if m := shardFlag.FindStringSubmatch(text); m != nil {
		shard.Index, _ = strconv.Atoi(m[1]) // these are digits
		shard.Count, _ = strconv.Atoi(m[2])
	}

	if !shard.Valid() {
		return shard, fmt.Errorf("--shard %s: want I/N, where I is from 1 to N and N is at most %d", text, record.MaxShards)
	}
	if out == "" {
		return shard, errors.New("--shard needs --out FILE, since only the merge of all shards must meet the thresholds")
	}
	return shard, nil
}

// checkFlags refuses flags that would be ignored beside others.
func (t Coverage) checkFlags() error {
	set := map[string]bool{"from": t.Data.From != nil, "exec": t.Data.Exec != nil, "shard": t.Shard != nil}
	ways := slices.DeleteFunc([]string{"from", "exec", "shard"}, func(flag string) bool { return !set[flag] })
	if len(ways) > 1 {
		return fmt.Errorf("--%s and --%s cannot be used together: save each run with --out, and merge them with --from", ways[0], ways[1])
	}

	switch otherwise := set["from"] || set["exec"]; {
	case otherwise && t.Data.TestFlags != nil:
		return fmt.Errorf("%s is for go test, which --%s does not run", t.Data.TestFlags[0], ways[0])
	case otherwise && t.PerTest:
		return fmt.Errorf("--per-test is for go test, which --%s does not run", ways[0])
	case otherwise && t.Reuse != nil && *t.Reuse:
		return fmt.Errorf("--reuse is for go test, which --%s does not run", ways[0])
	case t.TestsFor != nil && (set["exec"] || set["shard"]):
		return fmt.Errorf("--tests-for needs all tests, one by one, which --%s does not give", ways[0])
	case t.Timings != nil && !set["shard"]:
		return errors.New("--timings balances shards, so it needs --shard")
	}
	return nil
}

// earlierRuns is what --timings and --base have given.
type earlierRuns struct {
	seconds map[string]float64
	base    map[string]record.Ratio
}

func (t Coverage) readEarlier(dir string) (earlier earlierRuns, err error) {
	timed, err := readSaved("--timings", dir, t.Timings)
	if err != nil {
		return earlier, err
	}
	if earlier.seconds = timed.Seconds(); t.Timings != nil && len(earlier.seconds) == 0 {
		return earlier, fmt.Errorf("--timings: %s has no times: save a run of go test, or a merge of such runs, with --out", *t.Timings)
	}

	base, err := readSaved("--base", dir, t.Base)
	if err != nil {
		return earlier, err
	}
	if earlier.base = base.Totals; t.Base != nil && earlier.base == nil {
		return earlier, fmt.Errorf("--base: %s has no figures: at the base commit, save a whole run or a merge with --out", *t.Base)
	}
	return earlier, nil
}

// readSaved gives the data of no run for a flag that is not set.
func readSaved(flag, dir string, path *string) (*record.Data, error) {
	if path == nil {
		return &record.Data{}, nil
	}
	f, err := os.Open(source.Abs(dir, *path))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	defer f.Close()
	return record.Decode(f.Name(), f)
}

// reuse says how earlier results are reused, or gives nil if they are not.
func (r *coverageRun) reuse() *measure.Reuse {
	optionsOf := func(pkg *source.Package) verdict.Options { return r.options[pkg.Module.Config] }
	asked := func(pkg *source.Package) bool { return optionsOf(pkg).Reuse || r.TestsFor != nil }
	if r.Reuse != nil {
		asked = func(*source.Package) bool { return *r.Reuse }
	}
	if !slices.ContainsFunc(r.set.Selected, asked) {
		return nil
	}

	return &measure.Reuse{
		Always: func(pkg *source.Package) bool {
			return !asked(pkg) || slices.ContainsFunc(pkg.Files, func(f *source.File) bool { return glob.Any(optionsOf(pkg).Always, f.Rel()) })
		},
		Selection: r.selection(),
		Outputs:   r.outputFiles(r.Out, r.Outputs),
		Explain:   r.Explain,
	}
}

// selection names the packages that were asked for, in a way that holds in any checkout.
func (j *job) selection() string {
	return source.Rel(j.set.Root, j.set.Dir) + " " + cmp.Or(strings.Join(j.Patterns, " "), "./...")
}

// outputFiles gives the files that the run writes: its data, its reports, and those
// of the working directory into which the shell has sent its streams.
func (j *job) outputFiles(data string, reports []report.Output) []string {
	paths := []string{source.Abs(j.Dir, data)}
	for _, output := range reports {
		paths = append(paths, source.Abs(j.Dir, output.File))
	}

	entries, _ := os.ReadDir(j.Dir) // a file that is missed only makes tests run again
	for _, entry := range entries {
		if info, _ := entry.Info(); watch.IsOurOutput(info) {
			paths = append(paths, source.Abs(j.Dir, entry.Name()))
		}
	}
	return paths
}
