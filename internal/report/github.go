package report

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// GitHub drops, in silence, a step's annotations past the tenth of a level, and
// all of a step's summary if it is larger.
const (
	maxAnnotations = 10
	maxJobSummary  = 1 << 20
)

var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// writeGitHub writes workflow commands for as many annotations as GitHub shows,
// and the rest as lines of the log. In a job, it also adds to the summary.
func writeGitHub(out *bytes.Buffer, r *Report, _ Style) error {
	files := newSources(source.Top(r.Root))
	counts := map[string]int{}
	for _, e := range r.entries() {
		level := Level(e.Finding, "error", "warning", "warning")
		counts[level]++
		if counts[level] > maxAnnotations {
			fmt.Fprintf(out, "%s (%s)\n", Inline(e.headline()), e.Rule)
			continue
		}

		properties := "title=" + commandProperty.Replace("qualitygate "+e.Rule)
		if !e.placeless {
			properties += fmt.Sprintf(",file=%s,line=%d,col=%d", commandProperty.Replace(e.File), e.Line, max(files.column(e.Place), 1))
		}
		// The log shows a command's message only, so that names the place too.
		command(out, level+" "+properties, strings.Join(append([]string{e.headline()}, e.details()...), "\n"))
	}

	for _, warning := range r.cautions() {
		counts["warning"]++
		if counts["warning"] <= maxAnnotations {
			command(out, "warning title=qualitygate", warning)
		}
	}
	if over := max(counts["error"]-maxAnnotations, 0) + max(counts["warning"]-maxAnnotations, 0); over > 0 {
		command(out, "notice title=qualitygate", fmt.Sprintf("%s left out, since GitHub shows %d of a level: see the log or the job summary",
			spelling.Count(over, "annotation"), maxAnnotations))
	}
	return addJobSummary(r, os.Getenv("GITHUB_STEP_SUMMARY"))
}

func command(out *bytes.Buffer, head, message string) {
	fmt.Fprintf(out, "::%s::%s\n", head, commandData.Replace(multiline(message)))
}

// addJobSummary appends, since other commands of the step share the file and its limit.
func addJobSummary(r *Report, path string) error {
	if path == "" {
		return nil
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return fmt.Errorf("GITHUB_STEP_SUMMARY: %w", err)
	}
	size, _ := f.Seek(0, io.SeekEnd) // 0 for a pipe
	_, err = f.WriteString("\n" + markdown(r, maxJobSummary-1-int(size)))
	return errors.Join(err, f.Close())
}
