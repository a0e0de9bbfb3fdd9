package render_test

import (
	"bytes"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/lanes/plan"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
	"github.com/qualitygate/qualitygate/internal/lanes/render"
	"github.com/qualitygate/qualitygate/internal/report"
)

func TestTheTableWrapsToFitATerminalAndLosesNothing(t *testing.T) {
	project := &plan.Project{Store: new(record.Store), Lanes: lanes.Options{"end-to-end": {
		When: "after a change to the protocol, and before a release", Exclusive: "rig", OptIn: true,
		Needs: lanes.Needs{Programs: []string{"x86_64-w64-mingw32-gcc"}}, Steps: make([]lanes.Step, 1),
	}}}
	for width, want := range map[int]string{
		72: `LANE        STEPS  TIME  WHEN            NEEDS           NOTES
end-to-end  1      ?     after a change  x86_64-w64-min  exclusive rig,
                         to the          gw32-gcc        opt-in
                         protocol, and
                         before a
                         release
`,
		10: `LANE        STEPS  TIME  WHEN      NEEDS     NOTES
end-to-end  1      ?     after a   x86_64-w  exclusiv
                         change    64-mingw  e rig,
                         to the    32-gcc    opt-in
                         protocol
                         , and
                         before a
                         release
`,
	} {
		var out bytes.Buffer
		table := render.Table(project)
		testenv.Must(t, table.Formats["text"](&out, table, report.Style{Width: width}))
		testenv.Equal(t, want, out.String())
	}
}
