package shell

import (
	"slices"
	"strconv"

	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
)

// Shells differ on which variable a function means when it reaches past the
// local one: by unset, by declare -g, or in ksh by any use. So then each of the
// variables of that name may be the one.

// isCallersLocal reports whether a variable is local to a function other than the running one.
func (in *interp) isCallersLocal(name string) bool {
	if in.frame == nil || in.frame.caller == nil {
		return false
	}
	hidden := in.shadows(name)
	return len(hidden) > 0 && hidden[0] != in.shadow(in.frame, in.keys.Find(state.Variables, name))
}

// shadows returns the keys of the variables that a local one hides, innermost first.
func (in *interp) shadows(name string) (keys []state.Key) {
	k := in.keys.Find(state.Variables, name)
	for f := in.frame; f != nil; f = f.caller {
		in.Spend(1 + len(f.locals)/16)
		for _, l := range f.locals {
			if l.Key == k && in.w.Shell.Get(l.Shadow) != nil {
				keys = append(keys, l.Shadow)
			}
		}
	}
	return keys
}

// anyScope returns a value that may be that of a variable in any scope.
func (in *interp) anyScope(name string) *state.Variable {
	var fields []hole.Field
	for _, k := range append(in.shadows(name), in.keys.Find(state.Variables, name)) {
		for _, v := range in.w.Shell.Get(k) {
			if v, ok := v.(*state.Variable); ok {
				fields = append(fields, v.Fields()...)
			}
		}
	}
	return &state.Variable{Text: in.unmodelled("a variable behind a local one", hole.Texts(fields)...)}
}

// assignAnyScope adds a value to those that a variable may have, in every scope.
func (in *interp) assignAnyScope(name, text string) {
	in.inexact("a variable behind a local one is set")
	v := state.Slot{&state.Variable{Text: text, Attrs: in.attrsOf(name) & state.Exported}}
	for _, k := range append(in.shadows(name), in.keys.Intern(state.Variables, name)) {
		in.w.Shell = in.w.Shell.With(k, in.w.Shell.Get(k).Union(v))
	}
}

func (in *interp) shadow(f *frame, k state.Key) state.Key {
	return in.keys.Intern(state.Shadows, strconv.Itoa(f.depth)+":"+strconv.Itoa(int(k)))
}

// makeLocal gives the running function its own variable or option. It
// reports whether that is new there.
func (in *interp) makeLocal(k state.Key) (isNew bool) {
	l := state.Local{Key: k, Shadow: in.shadow(in.frame, k)}
	in.Spend(2 + len(in.frame.locals)/64)
	if !slices.Contains(in.frame.locals, l) {
		in.frame.locals = append(in.frame.locals, l)
	}
	in.w.Shell, isNew = in.w.Shell.WithLocal(l)
	return isNew
}
