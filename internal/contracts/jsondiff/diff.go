package jsondiff

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/qualitygate/qualitygate/internal/contracts/change"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/sys/jsonpath"
)

// A Difference is one change to a document.
type Difference struct {
	// Path is "$" for the document itself.
	Path          string
	Class, Reason string
	// At is in the old document: the value, or what an added one was added to.
	At finding.Place
}

// Compare gives the differences between two documents.
func Compare(old, now *Value) []Difference {
	var d differ
	d.values("", old, now)
	return d
}

type differ []Difference

func (d *differ) add(path string, at *Value, class, reason string) {
	*d = append(*d, Difference{cmp.Or(path, "$"), class, reason, at.at})
}

func (d *differ) values(path string, old, now *Value) {
	switch {
	case old.sum() == now.sum():
	case old.kind != now.kind:
		d.add(path, old, change.Breaking, change.FromTo("type", old.kind, now.kind))
	case old.kind == isObject:
		d.objects(path, old, now)
	case old.kind == isArray:
		d.arrays(path, old, now)
	default:
		d.add(path, old, change.Unclassified, change.FromTo("value", encode(old.data(), ""), encode(now.data(), "")))
	}
}

func (d *differ) objects(path string, old, now *Value) {
	for _, key := range old.keys() {
		if member := now.members[key]; member != nil {
			d.values(jsonpath.Member(path, key), old.members[key], member)
		} else {
			d.add(jsonpath.Member(path, key), old.members[key], change.Breaking, "removed")
		}
	}

	for _, key := range now.keys() {
		if old.members[key] == nil {
			d.add(jsonpath.Member(path, key), old, change.Compatible, "added")
		}
	}
}

func (d *differ) arrays(path string, old, now *Value) {
	field := identifying(old.elements, now.elements)
	partners := align(old.elements, now.elements, field)
	taken, last, ordered := make([]bool, len(now.elements)), -1, true
	for i, element := range old.elements {
		j := partners[i]
		if j < 0 {
			d.add(elementPath(path, i, element, field), element, change.Breaking, "removed"+element.brief())
			continue
		}
		taken[j], last, ordered = true, j, ordered && j > last
		d.values(elementPath(path, i, element, field), element, now.elements[j])
	}

	for j, element := range now.elements {
		if !taken[j] {
			d.add(elementPath(path, j, element, field), old, change.Compatible, "added"+element.brief())
		}
	}

	if !ordered {
		d.add(path, old, change.Unclassified, "order changed")
	}
}

// brief quotes a short scalar, of which an index says little.
func (v *Value) brief() string {
	if v.kind == isObject || v.kind == isArray || len(v.text) > 80 {
		return ""
	}
	return " " + encode(v.data(), "")
}

// identifying gives the field that tells the elements apart in both arrays, or "".
func identifying(old, now []*Value) string {
	for _, field := range []string{"name", "Name", "id", "ID", "Id", "key", "Key", "operationId", "path", "Path"} {
		if distinct(old, field) && distinct(now, field) {
			return field
		}
	}
	return ""
}

func distinct(elements []*Value, field string) bool {
	seen := map[xxh3.Uint128]bool{}
	for _, element := range elements {
		id := element.members[field]
		if id == nil || id.kind != isString && id.kind != isNumber || seen[id.sum()] {
			return false
		}
		seen[id.sum()] = true
	}
	return true
}

// align gives for each old element the index of the one that it has become, or -1.
func align(old, now []*Value, field string) []int {
	identity := func(v *Value) xxh3.Uint128 { return cmp.Or(v.members[field], v).sum() }
	if field == "" {
		identity = (*Value).sum
	}

	partners := slices.Repeat([]int{-1}, len(old))
	// Equal ends go first, so that a repeated value finds its own partner.
	start, oldEnd, newEnd := 0, len(old), len(now)
	for ; start < min(oldEnd, newEnd) && identity(old[start]) == identity(now[start]); start++ {
		partners[start] = start
	}

	for ; start < min(oldEnd, newEnd) && identity(old[oldEnd-1]) == identity(now[newEnd-1]); oldEnd, newEnd = oldEnd-1, newEnd-1 {
		partners[oldEnd-1] = newEnd - 1
	}

	waiting := map[xxh3.Uint128][]int{}
	for j := start; j < newEnd; j++ {
		waiting[identity(now[j])] = append(waiting[identity(now[j])], j)
	}

	for i := start; i < oldEnd; i++ {
		if equal := waiting[identity(old[i])]; len(equal) > 0 {
			partners[i], waiting[identity(old[i])] = equal[0], equal[1:]
		}
	}

	if field == "" {
		pairEdits(old, now, partners)
	}
	return partners
}

// pairEdits takes an element for an edit of the one whose place it has. A string
// is not edited but replaced, as in a list of names.
func pairEdits(old, now []*Value, partners []int) {
	taken := make([]bool, len(now)+1)
	taken[len(now)] = true
	for _, j := range partners {
		if j >= 0 {
			taken[j] = true
		}
	}

	next := 0
	for i, j := range partners {
		switch {
		case j >= 0:
			next = j + 1
		case taken[next] || old[i].kind == isString && now[next].kind == isString:
		case i+1 < len(old) && partners[i+1] < 0 && shared(old[i+1], now[next]) > shared(old[i], now[next]):
			// The next one is the edit, and this one is removed.
		default:
			for !taken[next+1] && shared(old[i], now[next+1]) > shared(old[i], now[next]) {
				next++ // that one is added
			}
			partners[i], taken[next], next = next, true, next+1
		}
	}
}

// shared counts the members that two objects have in common.
func shared(a, b *Value) (n int) {
	for key, member := range a.members {
		if other := b.members[key]; other != nil && other.sum() == member.sum() {
			n++
		}
	}
	return n
}
