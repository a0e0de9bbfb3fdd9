package reuse

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// Entered has the names of the functions that ran, by the key of their file.
type Entered map[string][]string

// Dependencies are all that one run of a package's tests depended on.
type Dependencies struct {
	// Units has the tested package first.
	Units   []storedUnit
	Inputs  []storedInput
	Entered Entered
	Sight   sight
}

type storedUnit struct {
	unitID
	Key cache.Key
}

type storedInput struct {
	input
	Key cache.Key
}

// An Observation is what a run has shown of a package's tests.
type Observation struct {
	// Log is the file of [LogFlag]. It is "" for a package that has no test binary.
	Log     string
	Entered Entered
}

// Record gives the dependencies of tests that have just run. It gives nil if one of
// them has changed since the run began, as it is then unknown what the tests saw.
func (t *Tree) Record(pkg *source.Package, seen Observation) *Dependencies {
	units := t.linked(pkg)
	d := &Dependencies{Entered: seen.Entered}
	for _, u := range units {
		if slices.ContainsFunc(u.paths, t.modified) {
			return nil
		}
		d.Units = append(d.Units, storedUnit{u.unitID, u.key})
	}

	inputs := t.buildInputs(units)
	if seen.Log != "" {
		var read []input
		read, d.Sight = t.runInputs(pkg, units, seen)
		inputs = append(inputs, read...)
	}
	slices.SortFunc(inputs, func(a, b input) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	inputs = slices.Compact(inputs)

	now := func(in input) state { return t.after.get(in, func() state { return t.stateOf(in) }) }
	for _, in := range inputs {
		d.Sight |= now(in).sight
	}
	for _, in := range append(inputs, d.Sight.inputs()...) {
		if now(in).modified.After(t.scope.Set.Snapshot.Began) {
			return nil
		}
		d.Inputs = append(d.Inputs, storedInput{in, now(in).key})
	}
	return d
}

func (t *Tree) modified(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.ModTime().After(t.scope.Set.Snapshot.Began)
}

// inputs gives those that stand for all that can be seen.
func (s sight) inputs() []input {
	var inputs []input
	for i, kind := range []inputKind{allVariables, allData, allSource} {
		if s&(seesVariables<<i) != 0 {
			inputs = append(inputs, input{Kind: kind})
		}
	}
	return inputs
}

// buildInputs gives the files other than Go source that go into the binary.
func (t *Tree) buildInputs(units []*unit) []input {
	var inputs []input
	for _, u := range units {
		for _, pattern := range u.summary().Embeds {
			inputs = append(inputs, input{embedded, source.Rel(t.project.Dir, u.dir) + ": " + pattern})
		}
		if u.summary().Foreign {
			inputs = append(inputs, input{Kind: allData})
		}
	}
	return inputs
}

// runInputs gives what the tests are known to have read, and what else they may have seen.
func (t *Tree) runInputs(pkg *source.Package, units []*unit, seen Observation) ([]input, sight) {
	inputs, logged := t.readLog(seen.Log, pkg.Dir)
	all, variables := t.early(units, seen.Entered)
	for _, name := range variables {
		inputs = append(inputs, input{variable, name})
	}

	unexplained := maps.Clone(seen.Entered)
	for _, u := range units {
		for file, one := range u.summary().Files {
			key := u.Path + "/" + file
			all |= one.Rest.Sight
			for _, name := range seen.Entered[key] {
				all |= one.Bodies[name].Sight
			}
			delete(unexplained, key)
		}
	}

	// Only a child can have run code that is not linked.
	if all |= logged; len(unexplained) > 0 || all&(mayStart|openedGone) == mayStart|openedGone {
		all |= seesModule
	}
	return inputs, all
}

// StartsPrograms reports whether the tests may have started another program.
func (d *Dependencies) StartsPrograms() bool { return d.Sight&seesSource != 0 }

// A Change is how the present differs from what some tests depended on.
type Change struct {
	// Reason says why the tests must run again. It is "" if they need not.
	Reason string
	// Rebuild is set if they need not run, but may no longer compile or pass vet.
	Rebuild bool
	// Now has the same dependencies, for the source as it is now. It is nil if no byte has changed.
	Now *Dependencies
}

// Compare finds out what has changed.
func (t *Tree) Compare(d *Dependencies) Change {
	var change Change
	for i, then := range d.Units {
		now := t.unit(then.unitID)
		if now.key == then.Key {
			t.Store.Touch(then.Key)
			continue
		}

		old := t.storedSummary(then.Key)
		if old == nil || d.Sight&seesBytes != 0 {
			return Change{Reason: now.Path + " changed"}
		}
		if reason := d.compareUnit(now, old); reason != "" {
			return Change{Reason: reason}
		}

		if change.Now == nil {
			change.Now = &Dependencies{slices.Clone(d.Units), d.Inputs, d.Entered, d.Sight}
		}
		change.Now.Units[i].Key = now.key
		change.Rebuild = change.Rebuild || i == 0 || variadicChanged(old, now.summary()) ||
			slices.Contains(t.unit(d.Units[0].unitID).summary().DotImports, now.Path)
	}

	for _, in := range d.Inputs {
		if t.before.get(in.input, func() state { return t.stateOf(in.input) }).key != in.Key {
			return Change{Reason: in.reason()}
		}
	}
	return change
}

// compareUnit says what the tests could notice of the changes to a package.
func (d *Dependencies) compareUnit(u *unit, old *summary) string {
	now := u.summary()
	names := slices.Sorted(maps.Keys(old.Files))
	if !slices.Equal(names, slices.Sorted(maps.Keys(now.Files))) || old.Foreign != now.Foreign {
		return "a file was added to " + u.Path + ", or removed"
	}

	for _, name := range names {
		key := u.Path + "/" + name
		if what := d.compareFile(old.Files[name], now.Files[name], d.Entered[key]); what != "" {
			return fmt.Sprintf("%s changed in %s", what, key)
		}
	}
	if old.Order != now.Order {
		return "the variables of " + u.Path + " may be initialised in another order"
	}
	return ""
}

func (d *Dependencies) compareFile(old, now *fileSummary, entered []string) string {
	if old.Rest.Tokens != now.Rest.Tokens {
		return "a declaration"
	}
	for _, name := range slices.Sorted(maps.Keys(old.Signatures)) {
		if old.Signatures[name] != now.Signatures[name] {
			return "the signature of " + name
		}
	}

	moved := old.Rest.Lines != now.Rest.Lines
	for _, name := range entered {
		if old.Bodies[name].Tokens != now.Bodies[name].Tokens {
			return name
		}
		moved = moved || old.Bodies[name].Lines != now.Bodies[name].Lines
	}
	if moved && d.Sight&seesLines != 0 {
		return "line numbers, which it may see,"
	}
	return ""
}

// variadicChanged reports whether vet may judge the callers of a function anew.
func variadicChanged(old, now *summary) bool {
	for file, one := range old.Files {
		for name, body := range one.Bodies {
			if body.Variadic && body.Tokens != now.Files[file].Bodies[name].Tokens {
				return true
			}
		}
	}
	return false
}

// MayRun reports whether the tests link a package, or may have started a program that does.
func (d *Dependencies) MayRun(importPath string) bool {
	return d.StartsPrograms() || slices.ContainsFunc(d.Units, func(u storedUnit) bool { return u.Path == importPath })
}
