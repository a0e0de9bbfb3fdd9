package baseline

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// Filter gives the findings that the old entries do not accept. Their messages
// say what it was that they exceed.
func (t *Tally) Filter(old []Entry) []finding.Finding {
	c := t.compare(old)
	blamed := c.blame()

	var kept []finding.Finding
	for i := range t.findings {
		if at, ok := blamed[i]; ok {
			kept = append(kept, c.explain(i, at))
		}
	}

	// Under go vet several packages report one clone, and may all have pointed at one copy.
	finding.Sort(kept)
	return slices.CompactFunc(kept, func(a, b finding.Finding) bool { return a.Group != "" && a.Group == b.Group && a.Place == b.Place })
}

// A comparison is a tally matched with old entries.
type comparison struct {
	*Tally
	matching
	// peers has the tally's entries by key, and known those of their partners.
	peers map[Key][]int
	known map[Key][]Entry
	// worseCopies has, for each clone finding, its copies in declarations that got worse.
	worseCopies map[int][]clone
}

func (t *Tally) compare(old []Entry) *comparison {
	c := &comparison{t, match(t.Entries, old), map[Key][]int{}, map[Key][]Entry{}, map[int][]clone{}}
	for at, e := range t.Entries {
		c.peers[e.Key] = append(c.peers[e.Key], at)
		if j := c.partners[at]; j != none {
			c.known[e.Key] = append(c.known[e.Key], c.old[j])
		}
	}

	for i, copies := range t.copies {
		for _, one := range copies {
			if slices.ContainsFunc(one.entries, c.worse) {
				c.worseCopies[i] = append(c.worseCopies[i], one)
			}
		}
	}
	return c
}

// blame gives the findings that fail, each with an entry for which it does.
func (c *comparison) blame() map[int]int {
	blamed := map[int]int{}
	for at, causes := range c.causes {
		if !c.worse(at) {
			continue
		}

		if c.Entries[at].Rule == cloneRule && c.partners[at] != none {
			causes = c.likelyCauses(causes)
		}
		for _, i := range causes {
			if _, ok := blamed[i]; !ok {
				blamed[i] = at
			}
		}
	}
	return blamed
}

// explain gives finding i, with what its entry at exceeds.
func (c *comparison) explain(i, at int) finding.Finding {
	f, e := c.findings[i], c.Entries[at]
	if copies := c.worseCopies[i]; len(copies) > 0 && copies[0].Related != c.copies[i][0].Related {
		near := slices.IndexFunc(copies, func(other clone) bool { return filepath.Dir(other.File) == filepath.Dir(f.File) })
		f = c.moveTo(f, c.copies[i][0], copies[max(near, 0)])
	}

	known := c.known[e.Key]
	switch j := c.partners[at]; {
	case j != none && e.Rule == cloneRule:
		f.Message += fmt.Sprintf("; %s has %d copied tokens, %s", e.Symbol, e.Score, upFrom(c.old[j], c.old[j].Score))
	case j != none:
		f.Message += ", " + upFrom(c.old[j], c.old[j].Score)
	case known != nil:
		f.Message += fmt.Sprintf("; %d of this kind here, %s", len(c.peers[e.Key]), upFrom(known[0], len(known)))
		f.Related = append(slices.Clip(f.Related), c.acceptedPeers(at)...)
	}
	return f
}

// acceptedPeers gives the accepted findings of an entry's key, since any of them could be the new one.
func (c *comparison) acceptedPeers(at int) []finding.Related {
	var related []finding.Related
	for _, peer := range c.peers[c.Entries[at].Key] {
		if !c.worse(peer) {
			related = append(related, finding.Related{Place: c.findings[c.causes[peer][0]].Place, Message: "another of this kind"})
		}
	}
	return related
}

func upFrom(old Entry, n int) string {
	if old.stored {
		return fmt.Sprintf("up from %d in the baseline", n)
	}
	return fmt.Sprintf("up from %d", n)
}
