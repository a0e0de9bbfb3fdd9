// Package layers lays out a drawing of a project's layers, with an arrow for the
// imports that break them.
package layers

import (
	"fmt"
	"math"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// The drawing is laid out in about the pixels that it gets.
const (
	width     = 1000
	margin    = 90
	boxHeight = 34
	rowHeight = 72
	boxGap    = 28
	// charWidth is that of the labels' fixed-width font.
	charWidth = 7.5
)

// A Drawing has its parts at their final coordinates.
type Drawing struct {
	Width, Height int
	Boxes         []Box
	Arrows        []Arrow
}

// A Box is a part of a layer, or something in no layer that an arrow touches.
type Box struct {
	// Label is Name, or its end if the box is too narrow.
	Name, Label         string
	X, Y, Width, Height float64
	Outside             bool
}

// Center gives the point for the label.
func (b Box) Center() Point { return Point{b.X + b.Width/2, b.Y + b.Height/2} }

// A Point is a place in the drawing.
type Point struct{ X, Y float64 }

// An Arrow stands for all the imports from one box to another.
type Arrow struct {
	From, To string
	Count    int
	// Path is in the syntax of SVG, and Middle lies on it.
	Path   string
	Middle Point
}

// Draw gives a drawing for each list of layers that the findings have arrows in.
func Draw(findings []finding.Finding) []Drawing {
	var keys []string
	arrows := map[string][]*finding.Arrow{}
	for _, f := range findings {
		if f.Arrow == nil {
			continue
		}
		key := fmt.Sprintf("%q", f.Arrow.Layers)
		if arrows[key] == nil {
			keys = append(keys, key)
		}
		arrows[key] = append(arrows[key], f.Arrow)
	}

	var drawings []Drawing
	for _, key := range keys {
		drawings = append(drawings, draw(arrows[key]))
	}
	return drawings
}

func draw(imports []*finding.Arrow) Drawing {
	d := Drawing{Width: width}
	inside := slices.Concat(imports[0].Layers...)
	var above, below []string
	for _, a := range imports {
		if !slices.Contains(slices.Concat(inside, above, below), a.From) {
			above = append(above, a.From)
		}
		if !slices.Contains(slices.Concat(inside, above, below), a.To) {
			below = append(below, a.To)
		}
		d.count(a.From, a.To)
	}

	d.addRow(above, true)
	for _, layer := range imports[0].Layers {
		d.addRow(layer, false)
	}
	d.addRow(below, true)
	d.Height += rowHeight - boxHeight

	for i := range d.Arrows {
		d.route(i)
	}
	return d
}

func (d *Drawing) count(from, to string) {
	i := slices.IndexFunc(d.Arrows, func(a Arrow) bool { return a.From == from && a.To == to })
	if i < 0 {
		i, d.Arrows = len(d.Arrows), append(d.Arrows, Arrow{From: from, To: to})
	}
	d.Arrows[i].Count++
}

func (d *Drawing) addRow(names []string, outside bool) {
	if len(names) == 0 {
		return
	}
	step := float64(width-2*margin+boxGap) / float64(len(names))
	boxWidth := math.Round(max(step-boxGap, step/2))
	for i, name := range names {
		d.Boxes = append(d.Boxes, Box{
			Name: name, Label: shorten(name, int(boxWidth/charWidth)-1), Outside: outside,
			X: math.Round(margin + float64(i)*step), Y: float64(d.Height + rowHeight - boxHeight), Width: boxWidth, Height: boxHeight,
		})
	}
	d.Height += rowHeight
}

// shorten keeps the end of a path, which says the most.
func shorten(name string, room int) string {
	runes := []rune(name)
	if len(runes) <= room {
		return name
	}
	return "…" + string(runes[len(runes)-max(room-1, 0):])
}

func (d *Drawing) box(name string) Box {
	return d.Boxes[slices.IndexFunc(d.Boxes, func(b Box) bool { return b.Name == name })]
}

// route draws arrow i as a curve between the facing edges of its boxes, or as an
// arch over peers. Each arrow has a place of its own on those edges, clear of the labels.
func (d *Drawing) route(i int) {
	a := &d.Arrows[i]
	from, to := d.box(a.From), d.box(a.To)
	along := 0.05 + 0.6*float64(i+1)/float64(len(d.Arrows)+1)
	if along > 0.35 {
		along += 0.3
	}

	start, end := Point{from.X + along*from.Width, from.Y}, Point{to.X + along*to.Width, to.Y}
	const bend = rowHeight - boxHeight
	out, in := -bend, -bend
	switch {
	case from.Y > to.Y:
		end.Y, in = to.Y+boxHeight, bend
	case from.Y < to.Y:
		start.Y, out = from.Y+boxHeight, bend
	case from == to: // a denial within one part
		end.X += boxGap
	}

	a.Path = fmt.Sprintf("M%.0f %.0fC%.0f %.0f %.0f %.0f %.0f %.0f",
		start.X, start.Y, start.X, start.Y+float64(out), end.X, end.Y+float64(in), end.X, end.Y)
	a.Middle = Point{math.Round((start.X + end.X) / 2), math.Round((start.Y+end.Y)/2 + 3*float64(out+in)/8)}
}
