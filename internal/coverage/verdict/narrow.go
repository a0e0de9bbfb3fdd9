package verdict

import (
	"slices"

	"github.com/qualitygate/qualitygate/internal/coverage/item"
)

// On checks only the code on some lines, which are keyed by the path of their file.
func (r *Result) On(lines map[string]map[int]bool) *Result {
	return r.recheck(func(f *File) {
		on := f.itemsOn(lines[f.Path])
		for i := range f.Status {
			if !on[i] {
				f.Status[i] = Absent
			}
		}
	})
}

// Accepting checks again, with some open items failing nothing. They still count
// as missed, so they make no room under a threshold for others.
func (r *Result) Accepting(accepted func(f *File, i int) bool) *Result {
	return r.recheck(func(f *File) {
		for i, status := range f.Status {
			f.accepted[i] = status.Open() && accepted(f, i)
		}
	})
}

// recheck gives the result for a copy of the files, each changed by edit.
func (r *Result) recheck(edit func(*File)) *Result {
	next := &Result{Root: r.Root, Warnings: r.Warnings, options: r.options, budgets: r.budgets, dir: r.dir}
	for _, old := range r.Files {
		f := &File{File: old.File, Status: slices.Clone(old.Status), Unbuilt: old.Unbuilt, accepted: map[int]bool{}, errorReturns: old.errorReturns}
		edit(f)
		next.Files = append(next.Files, f)
	}

	next.decide()
	return next
}

// itemsOn gives the outcomes that touch one of the lines, the statements and
// functions that begin on one, and those that one continues.
func (f *File) itemsOn(lines map[int]bool) map[int]bool {
	on, innermost := map[int]bool{}, map[int]int{}
	if len(lines) == 0 {
		return on
	}

	for i, it := range f.Items {
		span := f.Span(it.Node)
		on[i] = lines[span.Line]
		for line := span.Line + 1; line <= span.EndLine; line++ {
			switch it.Kind {
			case item.True, item.False:
				on[i] = on[i] || lines[line]
			case item.Statement, item.Function:
				innermost[line] = i
			}
		}
		if !it.Kind.Outcome() {
			innermost[span.Line] = i
		}
	}

	// A line that begins nothing stands for the innermost statement or function around it.
	for line, i := range innermost {
		on[i] = on[i] || lines[line]
	}
	return on
}

// ItemsAt gives the items that stand for one line of the file.
func (f *File) ItemsAt(line int) []int {
	var items []int
	for i, on := range f.itemsOn(map[int]bool{line: true}) {
		if on {
			items = append(items, i)
		}
	}
	return items
}
