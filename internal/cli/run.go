package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/urfave/cli/v3"

	"github.com/qualitygate/qualitygate/internal/lanes/plan"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/lanes/render"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/sys/heap"
)

func runCommand() *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "run the project's lanes in a sandbox, or list them",
		UsageText: "qualitygate run [flags] [LANE...] [-- arguments]",
		Description: `A lane is a list of steps under lanes: in the config. Without any there is one,
check, which runs every gate. It exits with 0 for a pass, 1 for a failure, and 2
if something could not run.

Examples:
  qualitygate run                          the table of lanes
  qualitygate run lint unit                two lanes
  qualitygate run unit -- -run TestParse   with arguments for the steps
  qualitygate run --label nightly          the lanes with a label
  qualitygate run unit --add 'go vet .'    one more step, in the config
  qualitygate run e2e --background         then see qualitygate runs --help
  qualitygate run e2e --remote build-box   on another machine`,
		HideHelpCommand: true, // a lane may have that name
		Flags: append(outcomeFlags(),
			&cli.BoolFlag{Name: "all", Usage: "run every lane that is not opt-in"},
			&cli.StringSliceFlag{Name: "label", Usage: "run every lane that has one of these `LABELS`, comma-separated"},
			&cli.StringFlag{Name: "add", Usage: "run nothing, and append `COMMAND` to the lane's steps in the config"},
			&cli.StringFlag{Name: "match", Usage: "run the steps whose name or command matches `REGEXP`"},
			&cli.StringSliceFlag{Name: "only-index", Usage: "run the steps with these `NUMBERS`, from 1, comma-separated"},
			&cli.BoolFlag{Name: "only-last", Usage: "run the last step"},
			&cli.StringFlag{Name: "context", Usage: "seed the sandbox with the context `NAME`; auto picks the one that the steps need"},
			&cli.BoolFlag{Name: "fail-on-skipped", Usage: "fail if a step, a case or a Go test is skipped"},
			&cli.BoolFlag{Name: "fail-on-empty", Usage: "fail if no step is selected, or go test runs no test"},
			&cli.BoolFlag{Name: "require-assertions", Usage: "refuse steps that assert nothing"},
			&cli.BoolFlag{Name: "keep-temp", Usage: "keep the sandbox"},
			&cli.StringFlag{Name: "results", TakesFile: true, Usage: "put transcripts and what steps leave in $QUALITYGATE_RESULTS into `DIR`"},
			&cli.StringFlag{Name: "remote", Usage: "run on `HOST`, through ssh and rsync"},
			&cli.StringFlag{Name: "ref", Usage: "with --remote, run a fresh clone of the git `REF` instead of the working tree"},
			&cli.StringFlag{Name: "remote-dir", Usage: "with --remote, write only under `DIR` (default: ~/.cache/qualitygate-remote)"},
			&cli.StringFlag{Name: "remote-binary", TakesFile: true, Usage: "with --remote, send `FILE`, a qualitygate built for the host"},
		),
		Action: runAction,
	}
}

// confineHeap keeps the garbage from a flood of output from piling up.
func confineHeap() { heap.Confine(32 << 20) }

func runAction(ctx context.Context, cmd *cli.Command) error {
	req, err := runRequest(cmd)
	if err != nil {
		return err
	}
	if cmd.IsSet("add") {
		return addStep(cmd, req)
	}
	if len(req.Lanes) > 0 || req.All || req.Labels != nil {
		return start(ctx, cmd, &record.Run{Request: req})
	}

	// A script that lost its lane's name must not pass.
	if len(req.Args) > 0 || slices.ContainsFunc(cmd.LocalFlagNames(), func(name string) bool { return name != "json" && name != "format" && name != "config" }) {
		return errors.New("name a lane, or add --all: `qualitygate run` lists them")
	}
	project, err := plan.Open(req)
	if err != nil {
		return err
	}
	return show(cmd, render.Table(project))
}

func addStep(cmd *cli.Command, req record.Request) error {
	if len(req.Lanes) != 1 || len(req.Args) > 0 || slices.ContainsFunc(cmd.LocalFlagNames(), func(name string) bool { return name != "add" && name != "config" }) {
		return errors.New("--add takes one lane, a command in quotes, and no other flag than --config")
	}
	project, err := plan.Open(req)
	if err != nil {
		return err
	}

	done, err := project.AddStep(req.Lanes[0], cmd.String("add"))
	if err != nil {
		return err
	}
	_, err = fmt.Println(report.Inline(done))
	return err
}

// placeRequest reads what says which project is meant.
func placeRequest(cmd *cli.Command) (record.Request, error) {
	dir, err := os.Getwd()
	return record.Request{Dir: dir, Config: pathFlag(cmd, "config", dir)}, err
}

func runRequest(cmd *cli.Command) (record.Request, error) {
	req, err := placeRequest(cmd)
	if err != nil {
		return req, err
	}

	// The library does not say which arguments came after --. They are the last ones.
	req.Lanes = cmd.Args().Slice()
	if i := slices.Index(os.Args, "--"); i >= 0 {
		n := max(0, len(req.Lanes)-len(os.Args[i+1:]))
		req.Lanes, req.Args = req.Lanes[:n], req.Lanes[n:]
	}

	req.All, req.Match, req.OnlyLast, req.Context = cmd.Bool("all"), cmd.String("match"), cmd.Bool("only-last"), cmd.String("context")
	req.FailOnSkipped, req.FailOnEmpty, req.RequireAssertions = cmd.Bool("fail-on-skipped"), cmd.Bool("fail-on-empty"), cmd.Bool("require-assertions")
	req.KeepTemp, req.Results = cmd.Bool("keep-temp"), pathFlag(cmd, "results", req.Dir)
	req.Remote, req.Ref, req.RemoteDir, req.RemoteBinary = cmd.String("remote"), cmd.String("ref"), cmd.String("remote-dir"), pathFlag(cmd, "remote-binary", req.Dir)

	if cmd.IsSet("label") {
		if req.Labels = list(cmd, "label"); len(req.Labels) == 0 {
			return req, errors.New("--label is empty")
		}
	}
	for _, word := range list(cmd, "only-index") {
		index, err := strconv.Atoi(word)
		if err != nil {
			return req, fmt.Errorf("--only-index: %q is not a number", word)
		}
		req.OnlyIndex = append(req.OnlyIndex, index)
	}

	for _, name := range []string{"remote", "ref", "remote-dir", "remote-binary"} {
		switch {
		case cmd.IsSet(name) && cmd.String(name) == "": // an unset variable must not run the lane here
			return req, fmt.Errorf("--%s is empty", name)
		case cmd.IsSet(name) && req.Remote == "":
			return req, fmt.Errorf("--%s needs --remote", name)
		}
	}
	return req, nil
}
