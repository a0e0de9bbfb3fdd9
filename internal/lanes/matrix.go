package lanes

import (
	"fmt"
	"maps"
	"slices"
)

// maxRows bounds the combinations of a matrix.
const maxRows = 256

// A Matrix has the values of some variables.
type Matrix map[string][]string

func (m Matrix) names() []string { return slices.Sorted(maps.Keys(m)) }

// size counts the rows, as far as it takes to see that there are too many.
func (m Matrix) size() int {
	n := 1
	for _, values := range m {
		n = min(n*len(values), maxRows+1)
	}
	return n
}

// Rows gives each combination as NAME=VALUE words. An empty matrix has one, without any.
func (m Matrix) Rows() [][]string {
	rows := [][]string{nil}
	for _, name := range m.names() {
		var longer [][]string
		for _, row := range rows {
			for _, value := range m[name] {
				longer = append(longer, append(slices.Clip(row), name+"="+value))
			}
		}
		rows = longer
	}
	return rows
}

// checkMatrix refuses a matrix whose rows would not run, or would all be the same.
func (l Lane) checkMatrix() error {
	for _, name := range l.Matrix.names() {
		values := l.Matrix[name]
		_, inEnv := l.Env[name]
		switch {
		case len(values) == 0:
			return fmt.Errorf("matrix: %s has no values, so the lane would never run", name)
		case len(slices.Compact(slices.Sorted(slices.Values(values)))) < len(values):
			return fmt.Errorf("matrix: %s has a value twice", name)
		case inEnv || slices.Contains(l.Dirs, name):
			return fmt.Errorf("matrix: %s is also in env or dirs, which would replace its values", name)
		}
	}

	if l.Matrix.size() > maxRows {
		return fmt.Errorf("matrix: there are more than %d combinations", maxRows)
	}
	return variables(l.Matrix.names())
}
