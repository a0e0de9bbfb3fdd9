package baseline

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/qualitygate/qualitygate/internal/finding"
)

// Sift gives the findings that the old entries do not excuse. Their messages say
// what it was that they exceed.
func (t *Tally) Sift(old []Entry) []finding.Finding {
	s := sieve{Tally: t, old: old, worse: make([]bool, len(t.Entries)), peers: map[Key][]int{}, known: map[Key][]Entry{}}
	s.partners, _ = match(t.Entries, old)
	for at, j := range s.partners {
		e := t.Entries[at]
		s.worse[at] = j == none || e.Score > old[j].Score
		s.peers[e.Key] = append(s.peers[e.Key], at)
		if j != none {
			s.known[e.Key] = append(s.known[e.Key], old[j])
		}
	}
	blamed := s.blame()
	var kept []finding.Finding
	for i := range t.findings {
		if at, ok := blamed[i]; ok {
			kept = append(kept, s.explain(i, at))
		}
	}
	// Under go vet several packages report one clone, and may all have pointed at one copy.
	finding.Sort(kept)
	return slices.CompactFunc(kept, func(a, b finding.Finding) bool { return a.Group != "" && a.Group == b.Group && a.Place == b.Place })
}

// A sieve is a tally matched with old entries.
type sieve struct {
	*Tally
	old      []Entry
	partners []int
	worse    []bool
	// peers has the tally's entries by key, and known those of their partners.
	peers map[Key][]int
	known map[Key][]Entry
}

// blame gives the findings that fail, each with an entry for which it does.
func (s sieve) blame() map[int]int {
	blamed := map[int]int{}
	for at, causes := range s.causes {
		if !s.worse[at] {
			continue
		}
		if s.Entries[at].Rule == "dupdetect" && s.partners[at] != none {
			causes = s.suspects(causes, s.worse)
		}
		for _, i := range causes {
			if _, ok := blamed[i]; !ok {
				blamed[i] = at
			}
		}
	}
	return blamed
}

func (s sieve) explain(i, at int) finding.Finding {
	f, e := s.findings[i], s.Entries[at]
	if copies := s.worseCopies(i, s.worse); len(copies) > 0 && copies[0].Related != s.copies[i][0].Related {
		near := slices.IndexFunc(copies, func(c clone) bool { return filepath.Dir(c.File) == filepath.Dir(f.File) })
		f = s.moveTo(f, s.copies[i][0], copies[max(near, 0)])
	}
	known := s.known[e.Key]
	switch j := s.partners[at]; {
	case j != none && e.Rule == "dupdetect":
		f.Message += fmt.Sprintf("; %s has %d copied tokens, %s", e.Symbol, e.Score, was(s.old[j], s.old[j].Score))
	case j != none:
		f.Message += ", " + was(s.old[j], s.old[j].Score)
	case known != nil:
		f.Message += fmt.Sprintf("; %d of this kind here, %s", len(s.peers[e.Key]), was(known[0], len(known)))
		f.Related = append(slices.Clip(f.Related), s.alike(at)...)
	}
	return f
}

// alike gives the excused findings of an entry's key, since any of them could be the new one.
func (s sieve) alike(at int) []finding.Related {
	var related []finding.Related
	for _, peer := range s.peers[s.Entries[at].Key] {
		if !s.worse[peer] {
			related = append(related, finding.Related{Place: s.findings[s.causes[peer][0]].Place, Message: "another of this kind"})
		}
	}
	return related
}

func was(old Entry, n int) string {
	if old.stored {
		return fmt.Sprintf("up from %d in the baseline", n)
	}
	return fmt.Sprintf("up from %d", n)
}
