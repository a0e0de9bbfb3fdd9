package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/sys/atomicfile"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

// A Format renders a report. It writes to memory, so that a file is replaced
// whole or not at all.
type Format func(out *bytes.Buffer, r *Report, style Style) error

// formats are those that every gate has.
var formats = map[string]Format{
	"text":       Text,
	"json":       writeJSON,
	"sarif":      writeSARIF,
	"github":     writeGitHub,
	"gitlab":     writeGitLab,
	"junit":      writeJUnit,
	"checkstyle": writeCheckstyle,
	"markdown":   writeMarkdown,
	"html":       writeHTML,
}

// Names lists the formats of a gate that adds its own.
func Names(own []string) []string {
	names := slices.AppendSeq(slices.Clone(own), maps.Keys(formats))
	slices.Sort(names)
	return slices.Compact(names)
}

// An Output is one --format: a format and its file, or "" for stdout.
type Output struct{ Format, File string }

// ParseOutputs reads NAME[=FILE] values. Text goes to stdout unless another
// format does.
func ParseOutputs(values, own []string) ([]Output, error) {
	var outputs []Output
	taken := map[string]string{}
	for _, value := range values {
		name, file, _ := strings.Cut(value, "=")
		if file != "" {
			file = filepath.Clean(file)
		}
		if valid := Names(own); !slices.Contains(valid, name) {
			return nil, fmt.Errorf("--format: unknown format %q%s", name, spelling.Hint(name, valid))
		}
		switch other := taken[file]; other {
		case name:
		case "":
			taken[file] = name
			outputs = append(outputs, Output{name, file})
		default:
			return nil, fmt.Errorf("--format: %s and %s would both go to %s: give one a file, as in --format %[2]s=FILE",
				other, name, cmp.Or(file, "stdout"))
		}
	}
	if taken[""] == "" {
		outputs = append(outputs, Output{Format: "text"})
	}
	return outputs, nil
}

// Write renders the report for each output. An output that fails is a problem of
// the report from then on, and does not keep the others from being written.
func (r *Report) Write(outputs []Output, stdout io.Writer) error {
	// Stdout comes last, so that its verdict takes in a file that could not be written.
	outputs = slices.SortedFunc(slices.Values(outputs), func(a, b Output) int { return strings.Compare(b.File, a.File) })

	var errs []error
	for _, o := range outputs {
		err := r.write(o, stdout)
		r.AddError(err)
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (r *Report) write(o Output, stdout io.Writer) error {
	format := r.Formats[o.Format]
	if format == nil {
		format = formats[o.Format]
	}
	if format == nil {
		return nil // the gate stopped before it had anything to put in a format of its own
	}
	var style Style
	if o.File == "" {
		style = StyleFor(stdout)
	}
	var out bytes.Buffer
	if err := format(&out, r, style); err != nil {
		return fmt.Errorf("cannot make the %s report: %w", o.Format, err)
	}
	if o.File != "" {
		return atomicfile.Write(o.File, out.Bytes())
	}
	if _, err := out.WriteTo(stdout); err != nil {
		return fmt.Errorf("cannot print the %s report: %w", o.Format, err)
	}
	return nil
}
