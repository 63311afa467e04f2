package outcome

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/shgate/shgate/replay/transcript"
)

// An Index holds the verdict on every command of a run, by key. Since it holds
// no text, a report can be masked and still be compared with.
type Index map[Verdict]*keySet

// A keySet takes little more than eight bytes a key. It is split by the keys'
// first byte, so that growing never copies much of it.
type keySet [256]struct {
	keys   []transcript.Key
	sorted int // how many keys there were when it was last sorted
}

func (ix *Index) add(key transcript.Key, v Verdict) {
	if *ix == nil {
		*ix = Index{}
	}
	set := (*ix)[v]
	if set == nil {
		set = new(keySet)
		(*ix)[v] = set
	}
	part := &set[key>>56]
	if part.keys = append(part.keys, key); len(part.keys) > 2*part.sorted+64 {
		set.sort(int(key >> 56))
	}
}

func (s *keySet) sort(i int) {
	slices.Sort(s[i].keys)
	s[i].keys = slices.Compact(s[i].keys)
	s[i].sorted = len(s[i].keys)
}

// Find returns the verdict on a command in an index from [LoadIndex]. A gate may
// have given several; then now is preferred, so that no change is invented.
func (ix Index) Find(key transcript.Key, now Verdict) (before Verdict, found bool) {
	for v, set := range ix {
		if _, ok := slices.BinarySearch(set[key>>56].keys, key); ok && (!found || v.Decision == now.Decision) {
			before, found = v, true
		}
	}
	return before, found
}

// A group is the stored form of one verdict's keys, each eight bytes, big-endian.
type group struct {
	Verdict
	Keys []byte `json:"keys"`
}

// write streams the index as a JSON list of groups.
func (ix Index) write(w *bufio.Writer) error {
	order := func(a, b Verdict) int {
		return cmp.Or(cmp.Compare(a.Decision, b.Decision), cmp.Compare(a.Rule, b.Rule))
	}
	fmt.Fprint(w, "[")
	for n, v := range slices.SortedFunc(maps.Keys(ix), order) {
		head, err := json.Marshal(v)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "%s\n    %s,\"keys\":\"", ","[:min(n, 1)], head[:len(head)-1])
		enc := base64.NewEncoder(base64.StdEncoding, w)
		for i := range ix[v] {
			ix[v].sort(i)
			var data []byte
			for _, key := range ix[v][i].keys {
				data = binary.BigEndian.AppendUint64(data, uint64(key))
			}
			if _, err := enc.Write(data); err != nil {
				return err
			}
		}
		if err := enc.Close(); err != nil {
			return err
		}
		fmt.Fprint(w, `"}`)
	}
	_, err := fmt.Fprint(w, "\n  ]")
	return err
}

func indexOf(groups []group) (Index, error) {
	ix := Index{}
	for _, g := range groups {
		if len(g.Keys)%8 != 0 || !slices.Contains(strictness, g.Decision) {
			return nil, fmt.Errorf("the verdicts under %q are damaged", g.Verdict)
		}
		for key := range slices.Chunk(g.Keys, 8) {
			ix.add(transcript.Key(binary.BigEndian.Uint64(key)), g.Verdict)
		}
	}
	for _, set := range ix {
		for i := range set {
			set.sort(i)
		}
	}
	return ix, nil
}
