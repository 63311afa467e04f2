package state

import (
	"cmp"
	"slices"
)

// A Slot holds the values that a piece of state may have. A nil slot is the
// same as one that holds only nil.
type Slot []Value

// Values returns the values, of which there is at least one.
func (s Slot) Values() Slot {
	if s == nil {
		return Slot{nil}
	}
	return s
}

func equal(a, b Value) bool { return a == b || a != nil && b != nil && a.equal(b) }

// Equal reports whether two slots hold equal values in the same order.
func (s Slot) Equal(o Slot) bool { return slices.EqualFunc(s, o, equal) }

// MaxValues bounds a slot: six optional flags in one variable stay exact.
const MaxValues = 64

// maxDirectories is lower, since a cd in a loop makes ever more.
const maxDirectories = 12

// Union returns the values of both slots.
func (s Slot) Union(o Slot) Slot {
	s = slices.Clip(s.Values())
	for _, v := range o.Values() {
		if !slices.ContainsFunc(s, func(w Value) bool { return equal(v, w) }) {
			s = append(s, v)
		}
	}
	switch s[len(s)-1].(type) {
	case WorkDir, *DirStack:
		return s.atMost(maxDirectories)
	}
	return s.atMost(MaxValues)
}

func (s Slot) atMost(most int) Slot {
	if len(s) <= most {
		return s
	}
	size := func(v Value) int {
		if v == nil {
			return 0
		}
		return v.size()
	}
	// Values grow by optional parts, so the extremes show each part present
	// and absent. An unknown value stands for those between.
	s = slices.SortedStableFunc(slices.Values(s), func(a, b Value) int { return cmp.Compare(size(a), size(b)) })
	return slices.Concat(s[:most/4], s[len(s)-most/4:]).Widened(s)
}

// Widened adds a value of which nothing is known. It is of the slot's own kind,
// or if the slot is untouched, of the kind that like holds.
func (s Slot) Widened(like Slot) Slot {
	for _, v := range slices.Backward(slices.Concat(like, s)) {
		if v != nil && v.widened() != nil {
			return s.Union(Slot{v.widened()})
		}
	}
	if s == nil {
		return s.Union(like)
	}
	return s
}

// A Store is an immutable map from keys to slots: a binary tree in which a
// key's bits are the way to its node. Branches of a command share what they do
// not change, so copying is free and comparing costs only their differences.
// The empty store is nil.
type Store struct {
	slot Slot
	kids [2]*Store
}

// Get returns the slot under a key.
func (s *Store) Get(k Key) Slot {
	for ; s != nil && k > 1; k >>= 1 {
		s = s.kids[k&1]
	}
	if s == nil || k == 0 {
		return nil
	}
	return s.slot
}

// With returns the store with one slot changed.
func (s *Store) With(k Key, v Slot) *Store {
	n := s.node()
	if k == 1 {
		n.slot = v
	} else {
		n.kids[k&1] = n.kids[k&1].With(k>>1, v)
	}
	if n.slot == nil && n.kids == [2]*Store{} {
		return nil
	}
	return new(n)
}

func (s *Store) node() Store {
	if s == nil {
		return Store{}
	}
	return *s
}
