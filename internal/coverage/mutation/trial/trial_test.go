package trial_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/qualitygate/qualitygate/internal/coverage/mutation"
	"github.com/qualitygate/qualitygate/internal/coverage/mutation/trial"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/source"
)

// Each run of TestScripted takes a letter off a script, whatever the mutant: p passes, f fails,
// and w waits.
const scripted = `package m

import ("os"; "testing"; "time")

func TestScripted(t *testing.T) {
	Add()
	name := os.Getenv("SCRIPT")
	script, _ := os.ReadFile(name)
	os.WriteFile(name, script[1:], 0o666)
	if script[0] == 'w' {
		os.WriteFile(name+".waits", nil, 0o666)
		time.Sleep(time.Hour)
	}
	if script[0] == 'f' {
		t.Fail()
	}
}

var first bool

func TestFirst(t *testing.T) { first = true }

// It is slow only after TestFirst, so the suite takes far longer than any test alone.
func TestSlow(t *testing.T) {
	if !first {
		t.Fatal("alone")
	}
	time.Sleep(700 * time.Millisecond)
}

func TestIdle(t *testing.T) {
	time.Sleep(100 * time.Millisecond)
	if Add(); Total < 0 && !first && os.Getenv("IDLE") != "" {
		os.WriteFile(os.Getenv("SCRIPT")+".waits", nil, 0o666)
		time.Sleep(time.Hour)
	}
}
`

// run tries the one mutant of a module, and is interrupted if the test waits.
func run(t *testing.T, dir, script string) string {
	testenv.Write(t, os.Getenv("SCRIPT"), strings.ReplaceAll(script, " ", ""))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	go func() {
		for ctx.Err() == nil && os.Remove(os.Getenv("SCRIPT")+".waits") != nil {
			time.Sleep(time.Millisecond)
		}
		interrupt()
	}()

	set, err := source.Open(source.Request{Dir: dir})
	testenv.Must(t, err)
	s, err := scope.New(set, func(*source.Module) []string { return nil })
	testenv.Must(t, err)
	s.NoCache = true
	plan, err := mutation.NewPlan(ctx, s, nil, mutation.Focus{})
	testenv.Must(t, err)
	res, err := trial.Run(ctx, s, trial.Request{
		Mutants: plan.Mutants, Build: plan.Build, Flags: scope.ParseFlags([]string{"-p=1"}), FindIdle: true, Always: func(*source.Package) bool { return true },
	})
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(res.Verdicts[plan.Mutants[0].ID].Status, len(res.Idle))
}

func TestAKillNeedsTwoFailuresAroundAPassAndAnInterruptionIsNoVerdict(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("QUALITYGATE_CACHE", t.TempDir())
	t.Setenv("SCRIPT", filepath.Join(t.TempDir(), "script"))
	testenv.Write(t, filepath.Join(dir, "go.mod"), "module m\n\ngo 1.24\n")
	testenv.Write(t, filepath.Join(dir, "m.go"), "package m\n\nvar Total int\n\nfunc Add() { Total++ }\n")
	testenv.Write(t, filepath.Join(dir, "m_test.go"), scripted)

	// The suite and the test alone come first, without the mutant. Then the test runs alone with it.
	for script, want := range map[string]string{
		"pp fpf": "killed1", "pp fpp p": "survived2", "pp ffp": "fails without a mutant at times",
		"w": "canceled", "pw": "canceled", "pp w": "canceled", "pp fw": "canceled", "pp fpw": "canceled", "pp pw": "canceled",
	} {
		if got := run(t, dir, script); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", script, got, want)
		}
	}
	t.Setenv("IDLE", "waits")
	testenv.Equal(t, "context canceled", run(t, dir, "pp fpf"))
}
