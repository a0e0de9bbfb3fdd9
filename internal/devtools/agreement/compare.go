package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
)

// An outcome says how one finding compares.
type outcome string

const (
	same     outcome = "same"
	reworded outcome = "reworded" // on the same line, with another message
	missed   outcome = "missed"   // only golangci-lint has it
	extra    outcome = "extra"    // only we have it
)

// compare pairs each finding with at most one of the other tool's.
func compare(theirs, ours []issue, record func(issue, outcome)) {
	unpaired := map[issue][]string{} // our messages, by place
	place := func(i issue) issue { return issue{linter: i.linter, file: i.file, line: i.line} }
	for _, i := range ours {
		unpaired[place(i)] = append(unpaired[place(i)], i.message)
	}
	take := func(i issue, message string) bool {
		n := slices.Index(unpaired[place(i)], message)
		if n >= 0 {
			unpaired[place(i)] = slices.Delete(unpaired[place(i)], n, n+1)
		}
		return n >= 0
	}

	var rest []issue
	for _, i := range theirs {
		if take(i, i.message) {
			record(i, same)
		} else {
			rest = append(rest, i)
		}
	}
	for _, i := range rest {
		if len(unpaired[place(i)]) == 0 {
			record(i, missed)
			continue
		}
		message := unpaired[place(i)][0]
		take(i, message)
		i.message += " | ours: " + message
		record(i, reworded)
	}
	for _, i := range ours {
		if take(i, i.message) {
			record(i, extra)
		}
	}
}

// A table counts outcomes, by config or by linter.
type table map[string]map[outcome]int

func (t table) row(name string) map[outcome]int {
	if t[name] == nil {
		t[name] = map[outcome]int{}
	}
	return t[name]
}

func (t table) print(w io.Writer, heading string) {
	fmt.Fprintf(w, "\n| %s | On the same line | With another message | Only golangci-lint | Only qualitygate |\n|---|---|---|---|---|\n", heading)
	for _, name := range slices.Sorted(maps.Keys(t)) {
		row := t[name]
		fmt.Fprintf(w, "| %s | %d | %d | %d | %d |\n", name, row[same]+row[reworded], row[reworded], row[missed], row[extra])
	}
}
