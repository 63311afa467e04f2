package state

import (
	"slices"

	"github.com/shgate/shgate/gate/shell/internal/status"
)

// Bounds say how many alternatives are followed apart. Past them worlds are
// merged: each variable keeps its values, but not which go together.
type Bounds struct {
	Worlds int
	// Dirs is how many worlds may remain after merging, if their directories
	// differ. A relative path means another file in each, so they are given up last.
	Dirs int
	// Values bounds each slot of a merged world. It is at most [MaxValues].
	Values int
}

// A Meter accounts for work. It may panic to end it.
type Meter interface{ Spend(work int) }

// A Joiner compares and joins worlds.
type Joiner struct {
	Meter
	Bounds
}

// Join returns the alternatives of both lists. If neither has repeats, nor has
// the result.
func (j Joiner) Join(ws, more Worlds) Worlds {
	if len(ws) == 0 {
		return more
	}
	first := len(ws)
	for _, w := range more {
		i := slices.IndexFunc(ws[:min(first, len(ws))], func(o World) bool { return o.goesWith(w) && j.Same(o, w) })
		if i < 0 {
			ws = append(ws, w)
		} else {
			ws[i].Status = ws[i].Status.Or(w.Status)
		}
		if len(ws) > j.Worlds {
			ws = j.Merge(ws, j.Dirs > 0)
			if len(ws) > j.Dirs {
				ws = j.Merge(ws, false)
			}
		}
	}
	return ws
}

// Distinct removes the repeats from a list.
func (j Joiner) Distinct(ws Worlds) (out Worlds) {
	if len(ws) <= 1 {
		return ws
	}
	for i := range ws {
		out = j.Join(out, ws[i:i+1:i+1])
	}
	return out
}

func (w World) goesWith(o World) bool {
	return w.Flow == o.Flow && w.Loops == o.Loops && w.Mode == o.Mode
}

// Same reports whether two worlds have the same mode and stores.
func (j Joiner) Same(a, b World) bool {
	return a.Mode == b.Mode && a.Shell.Equal(b.Shell, j.Meter) && a.Files.Equal(b.Files, j.Meter)
}

// Equal reports whether two stores hold the same.
func (s *Store) Equal(o *Store, m Meter) bool {
	if s == o {
		return true
	}
	m.Spend(1)
	x, y := s.node(), o.node()
	return x.slot.Equal(y.slot) && x.kids[0].Equal(y.kids[0], m) && x.kids[1].Equal(y.kids[1], m)
}

// Merge leaves one world for each flow and outcome, and perhaps each directory.
func (j Joiner) Merge(ws Worlds, byDir bool) (out Worlds) {
	union := func(a, b Slot) Slot { return a.Union(b).atMost(j.Values) }
	for _, w := range ws {
		i := slices.IndexFunc(out, func(o World) bool {
			return o.goesWith(w) && o.Status.Not() == w.Status.Not() && (!byDir || o.InSameDir(w))
		})
		if i < 0 {
			out = append(out, w)
		} else {
			out[i] = j.combine(out[i], w, union)
		}
	}
	return out
}

// Widen merges the worlds after a round of a loop so that they cover whatever
// later rounds may change. Directories stay apart unless the loop reaches new ones.
func (j Joiner) Widen(previous, ws Worlds) Worlds {
	settled := !slices.ContainsFunc(ws, func(w World) bool { return !slices.ContainsFunc(previous, w.InSameDir) })
	ws = j.Merge(ws.WithStatus(status.Unknown), settled)
	for i := range ws {
		for _, p := range previous {
			if (!settled || p.InSameDir(ws[i])) && (p.Mode >= Blind) == (ws[i].Mode >= Blind) {
				ws[i] = j.combine(ws[i], p, Slot.Widened)
			}
		}
	}
	return ws
}

func (j Joiner) combine(a, b World, slots func(a, b Slot) Slot) World {
	a.Shell = j.combineStores(a.Shell, b.Shell, slots)
	a.Files = j.combineStores(a.Files, b.Files, slots)
	a.Status = a.Status.Or(b.Status)
	return a
}

// combineStores returns a store in which the slots that differ are combined.
func (j Joiner) combineStores(a, b *Store, slots func(a, b Slot) Slot) *Store {
	if a == b {
		return a
	}
	x, y := a.node(), b.node()
	j.Spend(2 + len(x.slot)*len(y.slot))
	if !x.slot.Equal(y.slot) {
		x.slot = slots(x.slot, y.slot)
	}
	for i := range x.kids {
		x.kids[i] = j.combineStores(x.kids[i], y.kids[i], slots)
	}
	return &x
}

// Forget returns a store without its options, and with what keep leaves of each variable.
func (j Joiner) Forget(s *Store, keep func(Slot) Slot) *Store {
	return j.combineStores(s, nil, func(now, _ Slot) Slot {
		for _, v := range now {
			switch v.(type) {
			case *Variable:
				return keep(now)
			case Flag:
				return nil
			}
		}
		return now
	})
}
