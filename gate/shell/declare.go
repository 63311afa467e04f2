package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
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
	for i, a := range c.Args {
		switch {
		case a.Name == nil:
			in.Rare("this declaration")
			d.add(in.fields([]*syntax.Word{a.Value}))
		case a.Naked && a.Index == nil:
			d.names = append(d.names, a.Name.Value)
		default:
			if a.Append || in.usesEarlier(c.Args[:i+1]) || a.Value != nil && slices.ContainsFunc(a.Value.Parts, hasBrace) {
				in.Rare("this declaration")
			}
			d.updates = append(d.updates, in.expandAssign(a, d.shape == state.Assoc))
		}
	}
	if missing := shellsWithout(d.builtin); missing != 0 && !in.blind() && in.is(missing) {
		return in.commandNotFound()
	}
	return in.assigned(c.Assigns, d.builtin, func() state.Worlds { return in.done(in.declare(d)) })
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
	if len(d.names) > 0 && !call.OneOf(d.builtin, "export local") || d.builtin == "nameref" {
		in.Rare("this declaration")
	}
	switch {
	case in.blind():
		for _, u := range d.updates {
			in.apply(u)
		}
		in.blindBuiltin(hole.Words(d.names...))
		return status.Unknown
	case len(d.names)+len(d.updates) == 0 && !d.sources:
		return in.opaque(nil) // it lists variables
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
		d.give, d.take = 0, state.Exported
	case d.builtin == "export":
		d.give |= state.Exported
	case d.builtin == "integer":
		d.give |= state.Integer
	case d.builtin == "nameref":
		d.give |= state.Nameref
	case d.builtin == "local" && in.frame == nil:
		in.mayFail()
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
		in.declareName(d, u.name, &u)
	}
	return status.Success
}

// assignAny follows an assignment to a name that is not known, or not valid.
func (in *interp) assignAny(target, text string) {
	if in.Rare("an assignment to this name") || hole.Known(target) {
		return
	}
	in.taintVariables()
	in.Spend(in.keys.Len())
	for name, k := range in.keys.In(state.Variables) {
		if old := in.w.Shell.Get(k); old != nil && hole.ToWord(target).Covers(name) {
			in.w.Shell = in.w.Shell.With(k, old.Union(state.Slot{&state.Variable{Text: text, Attrs: in.attrsOf(name)}}))
		}
	}
}

// declareName declares a variable, and gives it a value if there is one.
func (in *interp) declareName(d declaration, name string, u *update) {
	name, _, _ = strings.Cut(name, "[")
	switch {
	case !syntax.ValidName(name) && u != nil:
		in.assignAny(name, u.text)
		return
	case !syntax.ValidName(name):
		in.assignAny(name, hole.Unknown)
		return
	case (u != nil || in.scoped(d)) && in.rejectsAssignment(name):
		if in.Choose(2) == 0 {
			return // some shells let a local variable hide it
		}
	case d.global && u != nil && len(in.shadows(name)) > 0:
		in.assignAnyScope(name, u.text)
		return
	}
	if old := in.attrsOf(name); old&^(state.Exported|state.MaybeUnset) != 0 || in.mayBe(name, state.Array) || in.mayBe(name, state.Assoc) {
		in.Rare("declaring a variable again")
	}
	fresh := in.scoped(d) && in.makeLocal(in.keys.Intern(state.Variables, name))
	if d.builtin != "export" && in.attrsOf(name)&state.Exported != 0 || len(in.shadows(name)) > 0 && !fresh {
		in.Rare("declaring an exported or local variable")
	}
	if fresh && (u != nil || !in.is(dialect.Dash)) {
		in.setVar(name, &state.Variable{Shape: state.Unset, Attrs: in.attrsOf(name) & state.Exported})
	}
	if u == nil {
		in.declareAlone(d, name, fresh)
	}
	if d.shape >= state.Array {
		if v := in.lookup(name); v == nil || v.Shape < state.Array {
			array := in.asArray(name)
			array.Shape = d.shape
			in.setVar(in.referent(name), array)
		}
	}
	if a := d.give &^ (state.Nameref | state.ReadOnly); a != 0 || d.take != 0 {
		in.setAttrs(name, a, d.take&^state.ReadOnly)
	}
	switch {
	case d.give&state.Nameref != 0:
		in.declareReference(name, u)
		return
	case u == nil:
	case !u.isArray && strings.HasPrefix(u.text, "(") && (in.mayBe(name, state.Array) || in.mayBe(name, state.Assoc)):
		array := in.asArray(name) // bash parses the text as a list
		in.scramble(array, "a list in quotes", in.document(strings.Trim(u.text, "()")))
		in.setArray(name, array)
	default:
		in.apply(*u)
	}
	if d.give&state.ReadOnly != 0 {
		in.setAttrs(name, state.ReadOnly, 0)
	}
}

// declareAlone does what shells other than bash do for a name without a value.
func (in *interp) declareAlone(d declaration, name string, fresh bool) {
	switch {
	case d.builtin == "export" && !in.mayBe(name, state.Unset) || d.shape >= state.Array:
	case !fresh:
		in.Rare("a declaration without a value")
	case in.is(dialect.Zsh):
		in.assign(name, "")
	}
}

// declareReference makes a variable stand for another.
func (in *interp) declareReference(name string, u *update) {
	var target string
	if u != nil {
		target = u.text
	} else if old := in.variable(name); old != nil {
		target = old.Text
	}
	in.setVar(name, &state.Variable{Text: target, Attrs: state.Nameref})
}

// scoped reports whether a declaration makes variables of the running function.
func (in *interp) scoped(d declaration) bool {
	switch {
	case in.frame == nil || d.global || d.builtin == "export":
		return false
	case d.give&state.Exported != 0 && d.builtin != "local" && in.is(dialect.Zsh):
		return false
	case d.builtin == "readonly":
		return in.is(dialect.Zsh)
	}
	return in.frame.fn.decl.RsrvWord || !in.is(dialect.Ksh) // only that form has a scope there
}

func hasBrace(part syntax.WordPart) bool {
	lit, ok := part.(*syntax.Lit)
	return ok && strings.Contains(lit.Value, "{")
}
