package contracts

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/qualitygate/qualitygate/internal/contracts/goapi"
	"github.com/qualitygate/qualitygate/internal/contracts/jsondiff"
	"github.com/qualitygate/qualitygate/internal/sys/bom"
)

// formatVersion is in the first line of every snapshot. That line also tells a
// snapshot from the other files in its directory.
//
// Format 2 added facts to the Go API. The other kinds are the same in both.
const formatVersion = 2

const (
	extension   = ".txt"
	maxSnapshot = 64 << 20
)

// The kinds of snapshot.
const (
	goAPI      = "api"
	jsonOutput = "json"
	textOutput = "text"
)

// A snapshot is one state of a contract.
type snapshot struct {
	kind string
	// body has Unix line ends, and ends in one unless it is empty.
	body string
	// file is what render gave, for a snapshot that was taken.
	file string
	api  *goapi.API
	json *jsondiff.Value
}

var (
	header = regexp.MustCompile(`(?m)^# qualitygate snapshot (\d+)(?:: (\w+))?.*\n`)
	// marker is what git writes around a merge conflict. Output that looks like it
	// is stored behind one more backslash than it had.
	marker        = regexp.MustCompile(`(?m)^(<{7}|>{7})( |$)`)
	markerToQuote = regexp.MustCompile(`(?m)^(\\*(<{7}|>{7}))`)
	quotedMarker  = regexp.MustCompile(`(?m)^\\(\\*(<{7}|>{7}))`)
	lineEnd       = regexp.MustCompile(`\r+\n`)
)

// unixText undoes what editors and systems do to text.
func unixText(text string) string {
	text = bom.Trim(text)
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if strings.Contains(text, "\r") {
		text = lineEnd.ReplaceAllString(text, "\n")
	}
	return text
}

// render gives the content of the snapshot's file.
func (s *snapshot) render() string {
	body := s.body
	if s.kind == textOutput {
		body = markerToQuote.ReplaceAllString(body, `\$1`)
	}
	return fmt.Sprintf("# qualitygate snapshot %d: %s. Rewrite it with `qualitygate contracts --update`.\n", formatVersion, s.kind) + body
}
