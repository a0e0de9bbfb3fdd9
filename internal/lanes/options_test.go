package lanes_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/lanes"
)

// load reads a config whose second line has the lanes.
func load(t *testing.T, lanes string) error {
	t.Helper()
	path := filepath.Join(t.TempDir(), "lanes.yaml")
	testenv.Must(t, os.WriteFile(path, []byte("lanes:\n  "+lanes+"\n"), 0o666))
	_, err := config.Load(path, config.Flags{})
	return err
}

func TestExclusiveIsShownAsAConfigSpellsIt(t *testing.T) {
	text, err := json.Marshal([]lanes.Exclusive{"", lanes.Itself, "rig"})
	testenv.Must(t, err)
	testenv.Equal(t, `[false,true,"rig"]`, string(text))
}

func TestEachMistakeIsNamedWithItsLine(t *testing.T) {
	for _, c := range [][2]string{
		{`a: {steps: [{run: echo, assert: {stdout-contain: x}}]}`, `unknown key "stdout-contain"; did you mean "stdout-contains"`},
		{`a: {steps: [{run: echo, assert: {stdout-matches: '('}}]}`, `stdout-matches: error parsing regexp`},
		{`a: {steps: [{run: echo, assert: {stdout-contains: }}]}`, `stdout-contains is empty, so it asserts nothing`},
		{`a: {steps: [{run: echo, assert: {stdout-contains: [a, '']}}]}`, `want a text that is not empty`},
		{`a: {steps: [{run: echo, assert: ok}]}`, `want assertions`},
		{`a: {steps: [{run: echo, assert: {json-gte: {n: many}}}]}`, `json-gte.n: want a number`},
		{`a: {steps: [{run: echo, assert: {json-gte: {n: .nan}}}]}`, `json-gte.n: want a number`},
		{`a: {steps: [{run: echo, assert: {json-equals: {n: [.inf]}}}]}`, `want a number that JSON can hold`},
		{`a: {steps: [{run: echo, assert: {stdout-matches: [[a]]}}]}`, `want a text that is not empty`},
		{`a: {steps: [{run: echo, assert: {exit: 256}}]}`, `no status is above 255`},
		{`a: {steps: [{run: echo, timeout: 30}]}`, `want a time above zero`},
		{`a: {steps: [{run: 'echo "'}]}`, `not a shell command`},
		{`a: {steps: [{name: x}]}`, `the command is empty`},
		{`a: {steps: [{run: echo}], cleanup: [{name: x}]}`, `cleanup: the command is empty`},
		{`a:`, `lane a has no steps`},
		{`../a: {steps: [{run: echo}]}`, `cannot name a lane`},
		{`{a: {includes: [b]}, b: {includes: [c]}, c: {includes: [b]}}`, `lane b runs itself: b -> c -> b`},
		{`{a: {steps: [{run: qualitygate run b}]}, b: {includes: [a]}}`, `lane a runs itself: a -> b -> a`},
		{`a: {includes: [bb]}`, `a includes the unknown lane "bb"`},
		{`{a: {includes: [b]}, b: {opt-in: true, steps: [{run: echo}]}}`, `a includes b, which is opt-in`},
		{`a: {steps: [{run: echo, context: x}]}`, `unknown context "x"`},
		{`a: {steps: [{run: echo}], contexts: {auto: {}}}`, `cannot be named auto`},
		{`a: {steps: [{run: echo}], contexts: {x: {~/../up: f}}}`, `is not in the sandbox`},
		{`a: {steps: [{run: echo}], contexts: {x: {/etc/f: f}}}`, `is not in the sandbox`},
		{`a: {steps: [{run: echo}], contexts: {x: {~/f: }}}`, `nothing is named to copy`},
		{`a: {steps: [{run: echo}], dirs: [a/b]}`, `not the name of a variable`},
		{`a: {steps: [{run: echo}], env: {A: '${'}}`, `lanes.a.env: A: `},
		{`a: {steps: [{run: echo}], keep: [/etc]}`, `cannot keep "/etc"`},
		{`a: {steps: [{run: echo}], remote-exclude: [../x]}`, `not a path inside the project`},
		{`a: {steps: [{run: echo, dialog: {}}]}`, `a dialog needs a name`},
		{`a: {steps: [{name: d, run: echo, dialog: {answers: [{answer: y}]}}]}`, `matches the empty text`},
		{`a: {steps: [{name: d, run: echo, dialog: {}, assert: {stderr-contains: x}}]}`, `a terminal has one output`},
		{`a: {steps: [{name: d, run: echo, dialog: {}}, {name: d, run: echo, dialog: {}}]}`, `two dialogs are named d`},
		{`a: {steps: [{name: d, run: echo, dialog: {}, ranking: {queries: q}}]}`, `cannot be both dialog and ranking`},
		{`a: {steps: [{transcript: d, commands: (x)}]}`, `no earlier dialog is named "d"`},
		{`a: {steps: [{transcript: d, commands: x}]}`, `exactly one group`},
		{`a: {steps: [{transcript: d, run: echo}]}`, `a transcript step has no run`},
		{`a: {steps: [{transcript: d}]}`, `needs assert or commands`},
		{`a: {steps: [{run: echo, commands: (x)}]}`, `commands needs transcript`},
		{`a: {steps: [{run: echo, conformance: {manifest: m}}]}`, `either a file, or what run prints`},
		{`a: {steps: [{conformance: {manifest: m, cases: [{run: echo}]}}]}`, `a case needs a capability`},
		{`a: {steps: [{run: echo, ranking: {}}]}`, `a ranking needs queries`},
		{`a: {steps: [{run: echo, ranking: {queries: q, min-ndcg-at-5: 80}}]}`, `no score is above 1`},
		{`a: {steps: [{run: echo, assert: {}}]}`, `want assertions`},
		{`a: {steps: [{run: echo, assert: {json-equals: {}}}]}`, `json-equals is empty`},
		{`a: {steps: [{run: echo, assert: {stdout-contains: [[a]]}}]}`, `want a text that is not empty`},
		{`a: {steps: [{run: echo, assert: {json-gte: {n: }}}]}`, `json-gte: n needs a number`},
		{`a: {steps: [{run: echo, assert: {json-gte: {n: -.inf}}}]}`, `json-gte.n: want a number`},
		{`a: {steps: [{run: echo, timeout: 0s}]}`, `want a time above zero`},
		{`a: {steps: [{run: echo, skip: false}]}`, `skip is a reason, so "false" would skip the step`},
		{`a: {steps: [{run: echo}], needs: {probes: [{run: echo, advisory: true}]}}`, `a probe cannot be advisory`},
		{`{a: {includes: [b], needs: {programs: [docker]}}, b: {steps: [{run: echo}]}}`, `lane a has no steps of its own`},
		{`{a: {includes: [b], cleanup: [{run: echo}]}, b: {steps: [{run: echo}]}}`, `lane a has no steps of its own`},
		{`{a: {includes: [b], env: {A: b}}, b: {steps: [{run: echo}]}}`, `lane a has no steps of its own`},
		{`-a: {steps: [{run: echo}]}`, `cannot name a lane`},
		{`a/b: {steps: [{run: echo}]}`, `cannot name a lane`},
		{`a: {steps: [{run: echo}], contexts: {x: {$NOT_A_DIR/f: f}}}`, `is not in the sandbox`},
		{`a: {steps: [{assert: {exit: 0}, conformance: {manifest: m}}]}`, `either a file, or what run prints`},
		{`a: {steps: [{run: for a in b; do echo; done, ranking: {queries: q}}]}`, `no place for arguments`},
		{strings.Repeat("a", 65) + ": {steps: [{run: echo}]}", "cannot name a lane"},
		{"a: {steps: [" + strings.Repeat("{run: echo},", 2000) + "]}", "more than 2000 lanes and steps"},
	} {
		if err := load(t, c[0]); err == nil || !strings.Contains(err.Error(), "lanes.yaml:2: ") || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.200s\ngot %v, want line 2 and %s", c[0], err, c[1])
		}
	}
}

func TestNearMissesAreNoMistakes(t *testing.T) {
	for _, lanes := range []string{
		`é2e.fast_1-b: {steps: [{run: echo, skip: not now}]}`,
		`a: {steps: [{run: qualitygate run a, dir: inner}]}`,
		`a: {steps: [{run: qualitygate run a --config other.yaml}]}`,
		`a: {steps: [{run: "qualitygate run\na"}]}`,
		`a: {steps: [{run: qualitygate explain a}, {run: make run a}]}`,
		`{a: {includes: [b, c], exclusive: true}, b: {includes: [c]}, c: {steps: [{run: echo}]}}`,
		`a: {steps: [{name: d, run: echo, dialog: {}, assert: {stdout-contains: x}}]}`,
		"a: {steps: [" + strings.Repeat("{run: echo},", 1999) + "]}",
	} {
		if err := load(t, lanes); err != nil {
			t.Errorf("%.200s\n%v", lanes, err)
		}
	}
}
