package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/lanes/record"
)

// Lock takes the locks of the exclusive lanes, all or none.
func (p *Plan) Lock(me record.Holder) (release func(), err error) {
	// Lanes that share a lock need it only once.
	users := map[record.Lock]string{}
	for _, lane := range slices.Backward(p.Order) {
		if lane.Exclusive == lanes.Itself {
			users[p.Store.LaneLock(p.Name, lane.Name)] = lane.Name
		}
		if lane.Exclusive.Lock() != "" {
			users[record.NamedLock(lane.Exclusive.Lock())] = lane.Name
		}
	}

	var unlocks []func()
	release = func() {
		for _, unlock := range unlocks {
			unlock()
		}
	}
	// In one order, so that of two runs that start together, one gets all.
	for _, lock := range slices.SortedFunc(maps.Keys(users), func(a, b record.Lock) int { return strings.Compare(a.Path, b.Path) }) {
		me.Lane = users[lock]
		unlock, err := lock.Take(me)
		if err != nil {
			release()
			return nil, err
		}
		unlocks = append(unlocks, unlock)
	}
	return release, nil
}
