package main

import (
	"encoding/json"
	"testing"

	"github.com/tidwall/gjson"
)

func TestDocumentedNamesArePromised(t *testing.T) {
	for subject, want := range map[string]map[string]string{
		"flags": {
			`qualitygate.--max-cognitive`: `16`, `qualitygate.--format`: `[]`, `qualitygate contracts.--update`: `false`,
		},
		"config": {
			`dircap\.max-files-per-dir`: `120`, `orphan\.public`: `true`, `max-ignores`: `null`, `exclude`: `[]`,
			`contracts\.platforms`: `["linux/amd64"]`, `contracts\.commands\.\*\.timeout`: `"0s"`,
		},
		"json": {
			`pass`: `false`, `findings`: `[]`, `findings\[\]\.related\[\]\.line`: `0`, `contracts\.since\.bump`: `""`,
			`findings\[\]\.Edits`: ``,
		},
	} {
		promised, err := promises(subject)
		if err != nil {
			t.Fatal(err)
		}
		text, err := json.Marshal(promised)
		if err != nil {
			t.Fatal(err)
		}
		for path, value := range want {
			if got := gjson.GetBytes(text, path).Raw; got != value {
				t.Errorf("%s: %s is %q, want %q", subject, path, got, value)
			}
		}
	}
	if _, err := promises("other"); err == nil {
		t.Error("an unknown subject gives no error")
	}
}
