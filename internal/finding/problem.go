package finding

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// A Problem is something that kept a gate from checking. Any problem makes the
// exit code 2. Its place may be empty.
type Problem struct {
	Place
	Message string `json:"message"`
}

// Problemf makes an error that reports can place at file and line.
func Problemf(file string, line int, format string, args ...any) error {
	return Problem{Place{File: file, Line: line}, fmt.Sprintf(format, args...)}
}

func (p Problem) Error() string {
	if p.File == "" {
		return p.Message
	}
	return p.Location() + ": " + p.Message
}

// Location spells the place as file:line:column, less the parts that it lacks.
func (p Place) Location() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Problems takes err apart: one problem for each error that errors.Join joined.
func Problems(err error) []Problem {
	if err == nil {
		return nil
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var all []Problem
		for _, part := range joined.Unwrap() {
			all = append(all, Problems(part)...)
		}
		return all
	}
	// A wrapped problem keeps the words that were wrapped around it.
	if p, ok := errors.AsType[Problem](err); ok && p.Error() == err.Error() {
		return []Problem{p}
	}
	return []Problem{{Message: err.Error()}}
}

// SortProblems orders problems and drops repeats, which test variants produce.
func SortProblems(problems []Problem) []Problem {
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(a.Compare(b.Place), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(problems)
}
