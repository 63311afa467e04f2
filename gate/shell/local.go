package shell

import (
	"slices"
	"strconv"
)

// A local is state that a function has its own of, on some path. What the
// caller had is kept in that path's world, under the shadow key.
type local struct{ key, shadow key }

// untouched stands under a shadow key for state that the caller had not set.
var untouched = &value{shape: unset, since: -1}

func (in *interp) shadow(f *frame, k key) key {
	return in.key(shadows, strconv.Itoa(f.depth)+":"+strconv.Itoa(int(k)))
}

// makeLocal gives the running function its own variable or option. It
// reports whether that is new there.
func (in *interp) makeLocal(k key) bool {
	l := local{k, in.shadow(in.frame, k)}
	if in.spend(2 + len(in.frame.locals)/64); !slices.Contains(in.frame.locals, l) {
		in.frame.locals = append(in.frame.locals, l)
	}
	var outer slot
	for _, v := range in.w.shell.get(k).values() {
		if v == nil {
			v = untouched
		}
		outer = append(outer, v)
	}
	saved := in.w.shell.get(l.shadow)
	in.w.shell = in.w.shell.with(l.shadow, saved.orElse(outer))
	return slices.Contains(saved.values(), nil)
}

// orElse returns a slot with other values on the paths where it has none.
func (s slot) orElse(other slot) slot {
	switch {
	case s == nil:
		return other
	case slices.Contains(s, nil):
		return slices.Concat(slices.DeleteFunc(slices.Clone(s), func(v *value) bool { return v == nil }), other)
	}
	return s
}

// withoutLocals gives a function's caller its own state back.
func (s *store) withoutLocals(locals []local) *store {
	for _, l := range locals {
		saved := s.get(l.shadow)
		if saved == nil {
			continue
		}
		var outer slot
		for _, v := range saved.orElse(s.get(l.key).values()) {
			if v == untouched {
				v = nil
			}
			outer = append(outer, v)
		}
		if len(outer) == 1 && outer[0] == nil {
			outer = nil
		}
		s = s.with(l.key, outer).with(l.shadow, nil)
	}
	return s
}
