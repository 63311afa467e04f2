package state

import "slices"

// A Local is state that a function has its own of, on some path. What the
// caller had is kept in that path's store, under the Shadow key.
type Local struct{ Key, Shadow Key }

// untouched stands under a shadow key for state that the caller had not set.
type untouched struct{ atom }

// WithLocal saves the caller's state, on the paths where that is yet to be
// done. It reports whether there was such a path.
func (s *Store) WithLocal(l Local) (_ *Store, isNew bool) {
	var outer Slot
	for _, v := range s.Get(l.Key).Values() {
		if v == nil {
			v = untouched{}
		}
		outer = append(outer, v)
	}
	saved := s.Get(l.Shadow)
	return s.With(l.Shadow, saved.orElse(outer)), slices.Contains(saved.Values(), nil)
}

// orElse returns a slot with other values on the paths where it has none.
func (s Slot) orElse(other Slot) Slot {
	switch {
	case s == nil:
		return other
	case slices.Contains(s, nil):
		return slices.Concat(slices.DeleteFunc(slices.Clone(s), func(v Value) bool { return v == nil }), other)
	}
	return s
}

// WithoutLocals gives a function's caller its own state back.
func (s *Store) WithoutLocals(locals []Local) *Store {
	for _, l := range locals {
		saved := s.Get(l.Shadow)
		if saved == nil {
			continue
		}
		var outer Slot
		for _, v := range saved.orElse(s.Get(l.Key).Values()) {
			if v == (untouched{}) {
				v = nil
			}
			outer = append(outer, v)
		}
		if len(outer) == 1 && outer[0] == nil {
			outer = nil
		}
		s = s.With(l.Key, outer).With(l.Shadow, nil)
	}
	return s
}
