package render

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/verdict"
	"github.com/qualitygate/qualitygate/internal/report"
)

const badgeSVG = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="20" role="img" aria-label="coverage: %[2]s">
<title>%[3]s</title>
<clipPath id="round"><rect width="%[1]d" height="20" rx="3"/></clipPath>
<g clip-path="url(#round)"><rect width="62" height="20" fill="#555"/><rect x="62" width="%[4]d" height="20" fill="%[5]s"/></g>
<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11" text-anchor="middle">
<text x="31" y="14">coverage</text><text x="%[6]d" y="14">%[2]s</text>
</g>
</svg>
`

// badge shows the lowest of the four figures, in the colour of the verdict.
func (r renderer) badge(out *bytes.Buffer, rep *report.Report, _ report.Style) error {
	lowest := slices.MinFunc(r.Totals[:], func(a, b verdict.Count) int { return a.Hundredths() - b.Hundredths() })
	text := lowest.Percent()
	if rep.ExitCode() == report.Unchecked {
		text = "unknown"
	}

	colour := [...]string{"#2e7d32", "#c62828", "#757575"}[rep.ExitCode()]
	width := 14 + 8*len(text)
	fmt.Fprintf(out, badgeSVG, 62+width, text, r.headline(), width, colour, 62+width/2)
	return nil
}
