package lsp

import (
	"net/url"
	"path/filepath"
	"strings"
)

// These are the parts of the Language Server Protocol 3.17 that we use.

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

func (p position) before(q position) bool {
	return p.Line < q.Line || p.Line == q.Line && p.Character < q.Character
}

type span struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

func (s span) touches(other span) bool {
	return !s.End.before(other.Start) && !other.End.before(s.Start)
}

type folder struct{ URI string }

// params has the fields of every method that we take.
type params struct {
	RootURI          string
	WorkspaceFolders []folder
	Capabilities     struct {
		General struct{ PositionEncodings []string }
	}
	Trace, Value string
	Event        struct{ Added, Removed []folder }

	TextDocument struct {
		URI, Text string
		Version   int
	}
	ContentChanges []struct {
		Range *span
		Text  string
	}
	Position position
	Range    span
	Context  struct{ Only []string }
}

// The severities of a diagnostic.
const (
	severityError = iota + 1
	severityWarning
	severityInformation
	severityHint
)

type diagnostic struct {
	Range           span      `json:"range"`
	Severity        int       `json:"severity"`
	Code            string    `json:"code"`
	CodeDescription object    `json:"codeDescription,omitempty"`
	Source          string    `json:"source"`
	Message         string    `json:"message"`
	Related         []related `json:"relatedInformation,omitempty"`
}

type related struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type location struct {
	URI   string `json:"uri"`
	Range span   `json:"range"`
}

type textEdit struct {
	Range   span   `json:"range"`
	NewText string `json:"newText"`
}

type codeAction struct {
	Title       string        `json:"title"`
	Kind        string        `json:"kind"`
	Diagnostics []diagnostic  `json:"diagnostics,omitempty"`
	IsPreferred bool          `json:"isPreferred,omitempty"`
	Edit        workspaceEdit `json:"edit"`
}

type workspaceEdit struct {
	Changes map[string][]textEdit `json:"changes"`
}

// pathOf gives "" for a URI that names no file.
func pathOf(uri string) string {
	u, err := url.Parse(uri)
	if err != nil || u.Path == "" || u.Scheme != "file" {
		return ""
	}
	// On Windows, a slash stands before the drive, and editors differ in its case.
	drive := filepath.VolumeName(u.Path[1:])
	return filepath.Clean(strings.ToUpper(drive) + strings.TrimPrefix(u.Path, "/"[:min(len(drive), 1)]+drive))
}

func uriOf(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
