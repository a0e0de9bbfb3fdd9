package lanes

import (
	"fmt"
	"slices"
	"strings"
)

// acyclic refuses a lane that can be seen to run itself. One that does so through
// a script is refused when it happens.
func (o Options) acyclic() error {
	done := map[string]bool{}
	var visit func(path []string, name string) error
	visit = func(path []string, name string) error {
		if i := slices.Index(path, name); i >= 0 {
			return fmt.Errorf("lane %s runs itself: %s -> %[1]s", name, strings.Join(path[i:], " -> "))
		}
		if done[name] {
			return nil
		}
		done[name] = true

		for _, next := range o[name].runs() {
			if err := visit(append(path, name), next); err != nil {
				return err
			}
		}
		return nil
	}

	for _, name := range o.Names() {
		if err := visit(nil, name); err != nil {
			return err
		}
	}
	return nil
}

// runs lists the lanes that l includes, or that a step starts with no more than
// `qualitygate run NAME...`. A flag or a directory could lead to another project.
func (l Lane) runs() []string {
	names := slices.Clone(l.Includes)
	for _, step := range l.Steps {
		words := strings.Fields(step.Run)
		if len(words) > 2 && words[0] == "qualitygate" && words[1] == "run" && step.Dir == "" &&
			!strings.Contains(strings.TrimSpace(step.Run), "\n") &&
			!slices.ContainsFunc(words, func(word string) bool { return !plainName(word) }) {
			names = append(names, words[2:]...)
		}
	}
	return names
}
