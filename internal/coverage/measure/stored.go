package measure

import (
	"maps"
	"slices"
	"sync"

	"github.com/qualitygate/qualitygate/internal/coverage/instrument"
	"github.com/qualitygate/qualitygate/internal/coverage/item"
	"github.com/qualitygate/qualitygate/internal/coverage/record"
	"github.com/qualitygate/qualitygate/internal/coverage/reuse"
	"github.com/qualitygate/qualitygate/internal/coverage/scope"
)

// storedHits are hits by function, so that they outlast edits to other functions.
type storedHits struct {
	Loaded bool
	// Files has, by the key of a file and the name of a function, its covered items.
	Files map[string]map[string]record.ItemSet
}

func (r *runner) encode(hits instrument.Hits) storedHits {
	stored := storedHits{Loaded: hits.Loaded, Files: map[string]map[string]record.ItemSet{}}
	for f, states := range hits.Files {
		stored.Files[f.Key] = map[string]record.ItemSet{}
		for _, fn := range r.functions[f.Key].list() {
			own := make([]item.State, len(fn.Items))
			for i, index := range fn.Items {
				own[i] = states[index]
			}
			if slices.Contains(own, item.Covered) {
				stored.Files[f.Key][fn.Name] = record.CoveredIn(own)
			}
		}
	}
	return stored
}

// decode places stored hits in the files as they are now. The functions that have
// hits are the same as they were, or the hits would not be reused.
func (r *runner) decode(stored storedHits) instrument.Hits {
	hits := instrument.Hits{Loaded: stored.Loaded, Files: map[*scope.File][]item.State{}}
	for key, sets := range stored.Files {
		f := r.functions[key]
		states := item.Initial(r.build.Files[f.File.File].Items)
		for _, fn := range f.list() {
			set := sets[fn.Name]
			for i, index := range fn.Items {
				if set != nil && set.Has(i) {
					states[index] = item.Covered
				}
			}
		}
		hits.Files[f.File] = states
	}
	return hits
}

func (s storedHits) entered() reuse.Entered {
	entered := reuse.Entered{}
	for key, sets := range s.Files {
		entered[key] = slices.DeleteFunc(slices.Sorted(maps.Keys(sets)), func(name string) bool { return name == "" })
	}
	return entered
}

// fileFunctions are those of one file, listed when they are first needed.
type fileFunctions struct {
	*scope.File
	list func() []reuse.Function
}

func functionsOf(s *scope.Scope) map[string]fileFunctions {
	byKey := map[string]fileFunctions{}
	for _, f := range s.Files {
		byKey[f.Key] = fileFunctions{f, sync.OnceValue(func() []reuse.Function { return reuse.Functions(f.Syntax(), f.Items) })}
	}
	return byKey
}
