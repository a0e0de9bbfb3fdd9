package main

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"owncontracts": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true})
}

func TestFieldsAreThoseThatJSONEncodes(t *testing.T) {
	type place struct {
		Line int `json:"line,omitempty"`
	}
	type step struct {
		place
		Started time.Time `json:"started"`
		Steps   []*step   `json:"steps"`
		Sizes   map[string]bool
		Left    int `json:"-"`
		hidden  int
	}
	all := fields{}
	all.add("step", reflect.TypeOf(step{hidden: 1}), nil)
	got, err := json.Marshal(all)
	want := `{"step":{},"step.Sizes":{},"step.Sizes.*":false,"step.line":0,"step.started":"","step.steps":[],"step.steps[]":{}}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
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
