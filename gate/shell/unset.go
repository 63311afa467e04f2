package shell

import (
	"slices"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
)

func (in *interp) unset(args []hole.Field) {
	opts, names := getopt.Parse(args, "", "")
	for _, arg := range typedFields(names) {
		name := arg.Text
		if !opts.Has("n") {
			name = in.referent(name)
		}
		array, at, indexed := in.indexedName(name)
		switch {
		case !hole.Known(name) && !indexed:
			in.taintVariables()
		case opts.Has("f"):
			if in.function(arg.Text) == nil && in.is(dialect.Zsh) {
				in.mayFail()
			}
			in.set(in.keys.Intern(state.Functions, arg.Text), nil)
		case indexed:
			in.unsetItem(array, at)
		case !in.rejectsAssignment(name):
			in.unsetName(name, !opts.Has("v"))
		}
	}
}

func (in *interp) unsetName(name string, orFunction bool) {
	if len(in.shadows(name)) > 0 {
		in.Rare("unsetting a local variable")
	}
	// Where there is no such variable, bash removes a function of that name.
	if k := in.keys.Find(state.Functions, name); in.w.Shell.Get(k) != nil && orFunction {
		in.Rare("unset without -f")
		in.w.Shell = in.w.Shell.With(k, in.w.Shell.Get(k).Union(nil))
	}
	if !in.isCallersLocal(name) && (in.frame == nil || len(in.shadows(name)) == 0 || !in.is(dialect.Ksh)) {
		in.unsetVar(name)
		return
	}
	// This may uncover an outer variable, which what follows may then change.
	v := in.anyScope(name)
	in.assignAnyScope(name, hole.Unknown)
	in.setVar(name, v)
}

func (in *interp) unsetItem(name string, at subscript) {
	if in.rejectsAssignment(name) {
		return
	}
	old, v := in.lookup(name), in.asArray(name)
	it, pos, found, certain := in.locate(v, at)
	switch {
	case old == nil || old.Shape < state.Array:
		in.assign(name, in.unmodelled("a subscript of a scalar", in.scalar(name)))
		return
	case !certain || at.text == "@" || at.text == "*" || it.Index < 0 || v.Shape == state.Array && in.is(dialect.Zsh):
		in.scramble(v, "unsetting this element")
	case found:
		v.Items = slices.Delete(v.Items, pos, pos+1)
	}
	in.setVar(in.referent(name), v)
}
