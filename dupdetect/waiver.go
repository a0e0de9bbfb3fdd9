package dupdetect

import (
	"slices"

	"github.com/qualitygate/qualitygate/dupdetect/internal/clone"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/finding/directive"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/parallel"
)

// waivers tell which code directives take out. One on a declaration is about that
// declaration alone, however many were copied with it, then or later.
type waivers struct {
	files      []*source.File
	outlines   []clone.File
	directives [][]*directive.Directive // by file
}

func newWaivers(files []*source.File, outlines []clone.File) waivers {
	return waivers{files, outlines, parallel.Map(files, directive.Parse)}
}

// in gives the parts of a copy that are taken out, and whether that is all of it.
func (w waivers) in(c clone.Copy) (waived []clone.Copy, whole bool) {
	if w.directives[c.File] == nil {
		return nil, false
	}
	f := w.files[c.File]
	parts := w.outlines[c.File].Parts(c)
	waived = slices.DeleteFunc(parts, func(part clone.Copy) bool {
		return !directive.Suppressed(f, finding.Finding{Rule: name, Place: f.At(part.Pos)})
	})
	return waived, len(waived) == len(parts)
}

// isolate parts the waived declarations from the rest of their copies, and
// reports whether there is such a rest, which may be a copy by itself.
func (w waivers) isolate(groups []clone.Group) (rest bool) {
	for _, g := range groups {
		for _, c := range g.Copies {
			if waived, whole := w.in(c); !whole {
				for _, declaration := range waived {
					w.outlines[c.File].Isolate(declaration)
					rest = true
				}
			}
		}
	}
	return rest
}
