package layers_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/qualitygate/qualitygate/internal/devtools/testenv"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/report/layers"
)

func findings(rows [][]string, arrows ...string) []finding.Finding {
	all := []finding.Finding{{Rule: "doccover"}}
	for _, arrow := range arrows {
		from, to, _ := strings.Cut(arrow, ">")
		all = append(all, finding.Finding{Arrow: &finding.Arrow{Layers: rows, From: from, To: to}})
	}
	return all
}

func touches(b layers.Box, p layers.Point) bool {
	return b.X <= p.X && p.X <= b.X+b.Width && (p.Y == b.Y || p.Y == b.Y+b.Height)
}

func TestArrowsJoinTheirBoxes(t *testing.T) {
	rows := [][]string{{"web"}, {"store", "mail"}, {"sys"}}
	d := layers.Draw(findings(rows, "store>web", "mail>store", "store>web", "web>os/exec", "tools>sys", "web>web"))[0]

	boxes := map[string]layers.Box{}
	var order []string
	for _, b := range d.Boxes {
		boxes[b.Name], order = b, append(order, fmt.Sprint(b.Name, " ", b.Outside))
		if b.X+b.Width > float64(d.Width) || b.Y+b.Height > float64(d.Height) {
			t.Errorf("%+v sticks out of the drawing", b)
		}
	}
	if want := []string{"tools true", "web false", "store false", "mail false", "sys false", "os/exec true"}; !slices.Equal(order, want) {
		t.Errorf("the boxes are %q, want %q", order, want)
	}
	if store, mail := boxes["store"], boxes["mail"]; store.Center().Y != mail.Center().Y || store.X+store.Width >= mail.X {
		t.Errorf("the peers %+v and %+v are not side by side", store, mail)
	}

	var counts []int
	for _, a := range d.Arrows {
		var start, control, end layers.Point
		_, err := fmt.Sscanf(a.Path, "M%f %fC%f %f %f %f %f %f", &start.X, &start.Y, &control.X, &control.Y, &control.X, &control.Y, &end.X, &end.Y)
		testenv.Must(t, err)
		if !touches(boxes[a.From], start) || !touches(boxes[a.To], end) || start == end {
			t.Errorf("%+v does not join its boxes", a)
		}
		counts = append(counts, a.Count)
	}
	if want := []int{2, 1, 1, 1, 1}; !slices.Equal(counts, want) {
		t.Errorf("the arrows count %v imports, want %v", counts, want)
	}
}

func TestEachListOfLayersHasItsDrawing(t *testing.T) {
	long := strings.Repeat("deep/", 30) + "end"
	drawings := layers.Draw(slices.Concat(findings([][]string{{"a", long}}, long+">a"), findings(nil, "a>unsafe")))
	if len(drawings) != 2 {
		t.Fatalf("there are %d drawings, want 2", len(drawings))
	}
	if label := drawings[0].Boxes[1].Label; !strings.HasPrefix(label, "…") || !strings.HasSuffix(label, "/end") || len(label) > 60 {
		t.Errorf("a long name has the label %q", label)
	}
	if layers.Draw(findings(nil)) != nil {
		t.Error("findings without arrows have a drawing")
	}
}
