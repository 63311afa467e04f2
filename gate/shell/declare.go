package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// A declaration is a run of export, local, declare or their like.
type declaration struct {
	builtin    string
	give, take state.Attrs
	shape      state.Shape
	global     bool
	functions  bool // or otherwise declares nothing
	sources    bool // of the functions are printed
	updates    []update
	names      []string // declared without a value
}

func (in *interp) declClause(c *syntax.DeclClause) state.Worlds {
	d := declaration{builtin: c.Variant.Value}
	for _, a := range c.Args {
		switch {
		case a.Name == nil:
			d.add(in.fields([]*syntax.Word{a.Value}))
		case a.Naked:
			d.names = append(d.names, a.Name.Value)
		default:
			d.updates = append(d.updates, in.expandAssign(a, d.shape == state.Assoc))
		}
	}
	if missing := shellsWithout(d.builtin); missing != 0 && in.is(missing) {
		return in.commandNotFound()
	}
	return in.done(in.declare(d))
}

func (in *interp) declareFields(builtin string, args []hole.Field) status.Code {
	d := declaration{builtin: builtin}
	d.add(args)
	return in.declare(d)
}

// add reads arguments that the parser did not see as assignments.
func (d *declaration) add(args []hole.Field) {
	for _, arg := range args {
		name, text, assigns := strings.Cut(arg.Text, "=")
		switch {
		case name != "-" && strings.IndexAny(name, "-+") == 0:
			d.option(name)
		case assigns:
			name, adds := strings.CutSuffix(name, "+")
			d.updates = append(d.updates, update{name: name, adds: adds, text: text})
		default:
			d.names = append(d.names, name)
		}
	}
}

func (d *declaration) option(word string) {
	for _, letter := range word[1:] {
		var a state.Attrs
		switch letter {
		case 'x':
			a = state.Exported
		case 'i':
			a = state.Integer
		case 'l':
			a = state.Lowercase
		case 'u':
			a = state.Uppercase
		case 'n':
			a = state.Nameref
		case 'r':
			a = state.ReadOnly
		case 'a':
			d.shape = state.Array
		case 'A':
			d.shape = state.Assoc
		case 'g':
			d.global = true
		case 'f', 'F', 'p':
			d.functions, d.sources = true, d.sources || letter == 'f' && word[0] == '-'
		}
		if word[0] == '-' {
			d.give |= a
		} else {
			d.take |= a
		}
	}
}

func (in *interp) declare(d declaration) status.Code {
	switch {
	case d.functions:
		if d.builtin == "export" || d.give&state.Exported != 0 {
			for _, name := range d.names {
				in.exportFunction(name, d.give&state.Nameref == 0)
			}
			return status.Unknown
		}
		if !d.sources {
			return in.opaque(nil)
		}
		in.printFunctions(d.names)
		return status.Unknown
	case d.builtin == "export" && d.give&state.Nameref != 0:
		if !in.is(dialect.Bash) {
			return status.Nonzero
		}
		d.give, d.take = 0, state.Exported
	case d.builtin == "export":
		d.give |= state.Exported
	case d.give&state.Nameref != 0 && in.is(dialect.Zsh):
		return status.Nonzero
	case d.builtin == "nameref":
		d.give |= state.Nameref
	case d.builtin == "local" && in.frame == nil && !in.is(dialect.Zsh):
		return status.Nonzero
	}
	if d.builtin == "readonly" {
		d.give |= state.ReadOnly
	}
	for _, name := range d.names {
		if name == "-" && d.builtin == "local" {
			in.localOptions()
		} else {
			in.declareName(d, name, nil)
		}
	}
	for _, u := range d.updates {
		if !hole.Known(u.name) {
			in.assignAny(u)
		}
		in.declareName(d, u.name, &u)
	}
	return status.Success
}

// assignAny follows an assignment to a name that is not known.
func (in *interp) assignAny(u update) {
	in.Spend(in.keys.Len())
	for name, k := range in.keys.In(state.Variables) {
		if old := in.w.Shell.Get(k); old != nil && hole.ToWord(u.name).Covers(name) {
			in.w.Shell = in.w.Shell.With(k, old.Union(state.Slot{&state.Variable{Text: u.text, Attrs: in.attrsOf(name)}}))
		}
	}
}

// declareName declares a variable, and gives it a value if there is one.
func (in *interp) declareName(d declaration, name string, u *update) {
	name, _, _ = strings.Cut(name, "[")
	if !syntax.ValidName(name) {
		in.taintVariables()
		return
	}
	if in.scoped(d) && (in.makeLocal(in.keys.Intern(state.Variables, name)) || u != nil) && (u != nil || !in.is(dialect.Dash)) {
		in.setVar(name, &state.Variable{Shape: state.Unset, Attrs: in.attrsOf(name) & state.Exported})
	}
	if d.shape >= state.Array {
		if v := in.lookup(name); v == nil || v.Shape < state.Array {
			in.setVar(name, &state.Variable{Shape: d.shape})
		}
	}
	if a := d.give &^ (state.Nameref | state.ReadOnly); a != 0 || d.take != 0 {
		in.setAttrs(name, a, d.take)
	}
	switch {
	case u == nil:
	case d.give&state.Nameref != 0:
		in.setVar(name, &state.Variable{Text: u.text, Attrs: state.Nameref})
		return
	default:
		in.apply(*u)
	}
	if d.give&state.ReadOnly != 0 {
		in.setAttrs(name, state.ReadOnly, 0)
	}
}

// scoped reports whether a declaration makes variables of the running function.
func (in *interp) scoped(d declaration) bool {
	switch {
	case in.frame == nil || d.global || d.builtin == "export":
		return false
	case d.builtin == "readonly":
		return in.is(dialect.Zsh)
	}
	return in.frame.fn.decl.RsrvWord || !in.is(dialect.Ksh) // only that form has a scope there
}

func (in *interp) unset(args []hole.Field) {
	opts, names := getopt.Parse(args, "", "")
	onlyFunctions, onlyVariables := opts.Has("f"), opts.Has("v")
	for _, arg := range typedFields(names) {
		name, at, indexed := in.indexedName(arg.Text)
		if !indexed {
			name = arg.Text
		}
		switch {
		case !hole.Known(name):
			in.taintVariables()
		case onlyFunctions:
			in.set(in.keys.Intern(state.Functions, name), nil)
		case in.rejectsAssignment(name):
		case indexed && at.text != "@" && at.text != "*":
			in.unsetItem(name, at)
		default:
			// Without -f, bash falls back on a function of that name.
			if k := in.keys.Find(state.Functions, name); in.w.Shell.Get(k) != nil && !onlyVariables && in.lookup(name) == nil && in.is(dialect.Bash) {
				in.set(k, nil)
			}
			in.unsetVar(in.referent(name))
		}
	}
}

func (in *interp) unsetItem(name string, at subscript) {
	v := in.asArray(name)
	if _, pos, found, certain := in.locate(v, at); found && certain {
		if v.Shape == state.Array && in.is(dialect.Zsh) {
			v.Items[pos].Field = hole.Field{}
		} else {
			v.Items = slices.Delete(v.Items, pos, pos+1)
		}
		in.setVar(in.referent(name), v)
	}
}
