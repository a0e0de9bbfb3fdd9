package driver

import (
	"encoding/binary"

	"github.com/qualitygate/qualitygate/internal/sys/cache"
)

// An entry is one file of the cache, with many small values under keys of their
// own. A file for each rule on each package would make a warm run slow.
type entry struct {
	store *cache.Cache
	key   cache.Key
	// order has the keys of values, the oldest first.
	order   []cache.Key
	values  map[cache.Key][]byte
	changed bool
}

// maxValues bounds an entry as settings come and go. It is several times the
// number of rules.
const maxValues = 2048

func readEntry(store *cache.Cache, key cache.Key) *entry {
	e := &entry{store: store, key: key, values: map[cache.Key][]byte{}}

	// The cache's checksum vouches for the format.
	data, _ := store.Get(key)
	for len(data) > 0 {
		name := cache.Key(data)
		size, width := binary.Uvarint(data[len(name):])
		data = data[len(name)+width:]
		e.order, e.values[name], data = append(e.order, name), data[:size:size], data[size:]
	}
	return e
}

// get finds a value that was put under key, for any text of the package's
// imports or for the present one.
func (e *entry) get(key, deepText cache.Key) ([]byte, bool) {
	if value, ok := e.values[key]; ok {
		return value, true
	}
	value, ok := e.values[combine(key, deepText)]
	return value, ok
}

// put adds a value, unless it depends on what no key holds.
func (e *entry) put(key, deepText cache.Key, reach reach, value []byte) {
	switch reach {
	case reachUnknown:
		return
	case reachImports:
		key = combine(key, deepText)
	}
	e.order, e.values[key], e.changed = append(e.order, key), value, true
}

func (e *entry) save() {
	if !e.changed {
		return
	}
	var data []byte
	for _, name := range e.order[max(len(e.order)-maxValues, 0):] {
		data = binary.AppendUvarint(append(data, name[:]...), uint64(len(e.values[name])))
		data = append(data, e.values[name]...)
	}
	e.store.Put(e.key, data)
}

func combine(keys ...cache.Key) cache.Key {
	h := new(cache.Hash)
	for _, key := range keys {
		h.Key(key)
	}
	return h.Sum()
}
