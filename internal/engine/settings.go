package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/config"
	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/source"
)

// Settings lists the settings in force for a file or directory, which is the
// request's one pattern, and where each came from.
type Settings struct {
	// Golangci is as in Rules.
	Golangci *string
}

var settingsFields = report.DeclareFields[settingsJSON]()

type settingsJSON struct {
	Settings []config.Setting `json:"settings"`
}

func (Settings) name() string { return "config" }

func (t Settings) run(_ context.Context, j *job) error {
	if len(j.Patterns) > 1 {
		return errors.New("config takes one file or directory")
	}
	path := source.Abs(j.Dir, strings.Join(j.Patterns, ""))
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if err := j.useFlags(Rules{Golangci: t.Golangci}); err != nil {
		return err
	}

	// The path may be in another module than the working directory.
	req := j.sourceRequest(nil)
	req.Dir = path
	if !info.IsDir() {
		req.Dir = filepath.Dir(path)
	}
	set, err := source.Locate(req)
	if err != nil {
		return err
	}
	if err := j.use(set); err != nil {
		return err
	}

	cfg := j.config.For(source.Rel(set.Base(), path))
	settings, err := cfg.InForce()
	if err != nil {
		return err
	}
	j.report.Formats = map[string]report.Format{"text": func(out *bytes.Buffer, r *report.Report, style report.Style) error {
		return writeSettings(out, relativeSettings(r.Dir, settings), style)
	}}
	settingsFields.Set(j.report, settingsJSON{relativeSettings(set.Root, settings)})
	return nil
}

func relativeSettings(base string, settings []config.Setting) []config.Setting {
	relative := slices.Clone(settings)
	for i, s := range settings {
		relative[i].From = slices.Clone(s.From)
		for k, place := range s.From {
			relative[i].From[k].File = source.Rel(base, place.File)
		}
	}
	return relative
}

// writeSettings writes each value as JSON, which is also YAML.
func writeSettings(out *bytes.Buffer, settings []config.Setting, style report.Style) error {
	for _, s := range settings {
		var value bytes.Buffer
		encoder := json.NewEncoder(&value)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(s.Value); err != nil {
			return err
		}

		var from []string
		for _, place := range s.From {
			from = append(from, place.Location())
		}
		line := report.Inline(s.Key + ": " + strings.TrimSpace(value.String()))
		fmt.Fprintf(out, "%-48s %s\n", line, style.Faint("# "+report.Inline(cmp.Or(strings.Join(from, ", "), "default"))))
	}
	return nil
}
