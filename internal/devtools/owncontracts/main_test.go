package main

import (
	"encoding/json"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"promises": main}) }

func TestPromises(t *testing.T) {
	cache, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE").Output()
	testenv.Must(t, err)
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
		env.Vars = append(env.Vars, "GOCACHE="+strings.TrimSpace(string(cache)), "GOPROXY=off", "GOTOOLCHAIN=local")
		return nil
	}})
}

func TestKeysAreThoseThatYAMLDecodes(t *testing.T) {
	type inner struct {
		Limit *int `yaml:"limit"`
	}
	keys := map[string]any{}
	addKeys(keys, "", reflect.ValueOf(struct {
		Inline   inner          `yaml:",inline"`
		Set      *inner         `yaml:"set"`
		Unset    *inner         `yaml:"unset"`
		Sizes    map[string]int `yaml:"sizes"`
		Left     int            `yaml:"-"`
		Untagged int
	}{Set: &inner{new(3)}, Sizes: map[string]int{"a": 1}}))
	got, err := json.Marshal(keys)
	if want := `{"limit":null,"set.limit":3,"sizes":{"a":1},"sizes.*":0,"unset.limit":null}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
