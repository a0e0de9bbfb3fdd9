package boundary_test

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/qualitygate/qualitygate/analyzers/boundary"
)

func TestAConfigThatWouldCheckLessThanItSaysIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"layers: [web, [store, [mail]]]":       "want a glob",
		"layers: [web, {store: mail}]":         "want a glob",
		"layers: [web, '[store']":              "not a valid glob",
		"layers: [web/..., store]":             "package pattern",
		"layers: [web, [store, ./web]]":        `"./web" twice`,
		"deny: [{from: web, why: no reason}]":  "needs `to`",
		"deny: [{from: web, to: os, why: ''}]": "a reason in `why`",
	} {
		var opts boundary.Options
		err := yaml.Unmarshal([]byte(text), &opts)
		if err == nil {
			err = opts.Validate()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}

func TestOptionsFromCodeAreCheckedToo(t *testing.T) {
	for _, opts := range []boundary.Options{
		{Layers: []boundary.Globs{{"[web"}}},
		{Deny: []boundary.Denial{{To: boundary.Globs{"[os"}, Why: "slow"}}},
	} {
		if err := opts.Validate(); err == nil || !strings.Contains(err.Error(), "not a valid glob") {
			t.Errorf("%+v gives %v", opts, err)
		}
	}
}
