package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
)

// variable returns what is stored under a variable's own name, or nil.
func (in *interp) variable(name string) *state.Variable {
	if in.blind() {
		return nil
	}
	v, _ := in.get(in.keys.Find(state.Variables, name)).(*state.Variable)
	return v
}

// referent returns the variable that a name reference leads to.
func (in *interp) referent(name string) string {
	for range 8 {
		if in.attrsOf(name)&state.Nameref == 0 {
			break
		}
		v := in.variable(name)
		if v == nil || v.Attrs&state.Nameref == 0 || leadingName(v.Text) == "" || v.Text == name {
			break
		}
		name = v.Text
	}
	return name
}

// lookup returns a variable. It is nil if the variable is inherited and
// unknown, and so may be unset.
func (in *interp) lookup(name string) *state.Variable {
	name = in.referent(name)
	if v := in.noteRead(in.variable(name)); v != nil {
		if in.isCallersLocal(name) && in.frame.fn.decl.RsrvWord && in.is(dialect.Ksh) {
			return in.anyScope(name) // ksh's scope is static
		}
		return v
	}
	switch name {
	case "argv":
		if in.is(dialect.Zsh) {
			return state.NewArray(in.params())
		}
	case "PWD":
		return &state.Variable{Text: in.dir()}
	case "OLDPWD":
		if dir, ok := in.get(state.KeyOldDir).(state.WorkDir); ok {
			return &state.Variable{Text: string(dir)}
		}
	case "IFS":
		in.rareIn(dialect.Zsh, "the default IFS")
		return &state.Variable{Text: blanks}
	case "BASH_SOURCE":
		if in.self != "" && in.is(dialect.Bash) {
			return &state.Variable{Text: in.self}
		}
	}
	if text, ok := in.opts.Inherited[name]; ok && !in.flag(state.CleanEnv) {
		return &state.Variable{Text: text, Attrs: state.Exported}
	}
	return nil
}

// inheritedHole stands for the value of a variable that the command did not set.
func (in *interp) inheritedHole(variable string) string {
	return in.holes.For(state.Name{Space: state.Variables, Text: variable})
}

// scalar returns a variable's text.
func (in *interp) scalar(name string) string {
	v := in.lookup(name)
	if v == nil {
		return in.inheritedHole(name)
	}
	if v.Shape >= state.Array {
		return in.named(name).text()
	}
	return v.Text
}

func (in *interp) setVar(name string, v *state.Variable) {
	k := in.keys.Intern(state.Variables, name)
	if !plainVariable(name) && !in.blind() {
		in.Rare("setting a special variable")
		if name == "PS4" && strings.ContainsAny(v.Text, "`(") { // set -x expands it
			in.guessing(func() state.Worlds {
				in.document(v.Text)
				return nil
			})
		}
	}
	if name == "PATH" {
		in.inexact("a program may not be found")
	}
	if state.InEnv(v) && !in.inEnv[k] {
		put(&in.inEnv, k, true)
		in.envNames = append(in.envNames, name)
	}
	in.Spend(2 * len(v.Items))
	in.set(k, in.markTrusted(v))
}

func (in *interp) unsetVar(name string) { in.setVar(name, &state.Variable{Shape: state.Unset}) }

// attrsOf returns the attributes that a variable has on any path.
func (in *interp) attrsOf(name string) (a state.Attrs) {
	for _, v := range in.w.Shell.Get(in.keys.Find(state.Variables, name)).Values() {
		if v, ok := v.(*state.Variable); ok {
			a |= v.Attrs
		} else if _, ok := in.opts.Inherited[name]; ok {
			a |= state.Exported
		}
	}
	return a
}

// setAttrs gives a variable some attributes and takes others away.
func (in *interp) setAttrs(name string, give, take state.Attrs) {
	v := in.lookup(name)
	if v == nil {
		v = &state.Variable{Text: in.inheritedHole(name), Attrs: state.MaybeUnset}
	}
	marked := *v
	marked.Attrs = v.Attrs&^take | give
	in.setVar(in.referent(name), &marked)
}

// assign sets a variable to text, as name=text does.
func (in *interp) assign(name, text string) {
	name = in.referent(name)
	if array, at, ok := in.indexedName(name); ok {
		in.assignItem(array, at, text, false)
		return
	}
	if in.rejectsAssignment(name) {
		return
	}
	if !syntax.ValidName(name) {
		in.assignAny(name, text)
		return
	}
	if (in.mayBe(name, state.Array) || in.mayBe(name, state.Assoc)) && !in.Rare("a scalar for an array") && !in.is(dialect.Zsh) {
		in.assignItem(name, subscript{text: "0"}, text, false)
		return
	}
	a := in.attrsOf(name) &^ (state.ReadOnly | state.Compound | state.MaybeUnset)
	if in.isCallersLocal(name) && in.frame.fn.decl.RsrvWord && in.is(dialect.Ksh) {
		in.assignAnyScope(name, text)
		return
	}
	switch {
	case a&state.Nameref != 0:
	case a&state.Integer != 0:
		text = in.arithText(text).String()
	case a&state.Lowercase != 0:
		text = strings.ToLower(text)
	case a&state.Uppercase != 0:
		text = strings.ToUpper(text)
	}
	in.keys.Intern(state.Variables, name) // for [interp.settleBlind]
	if in.flag(state.Allexport) {
		a |= state.Exported
	}
	switch _, located := in.opts.Inherited[name]; {
	case text != hole.Unknown && !in.holes.Origin(text).Output:
		in.setVar(name, &state.Variable{Text: text, Attrs: a})
	case a != 0 || located || !plainVariable(name) || name == "IFS" || in.w.Shell.Get(state.Nounset) != nil:
		in.setVar(name, &state.Variable{Text: in.inheritedHole(name), Attrs: a})
	case in.w.Shell.Get(in.keys.Find(state.Variables, name)) != nil && !in.blind():
		// As little is known of it as of a variable never touched. Treating the
		// two alike keeps the rounds of a loop from multiplying worlds.
		in.set(in.keys.Intern(state.Variables, name), nil)
	}
}

// rejectsAssignment reports whether a variable is read-only, so that it keeps its value.
func (in *interp) rejectsAssignment(name string) bool {
	name = in.referent(name)
	if in.attrsOf(name)&state.ReadOnly == 0 {
		return false
	}
	v := in.variable(name)
	if v == nil || v.Attrs&state.ReadOnly == 0 {
		return false
	}
	in.mayFail()
	return true
}

// An update is an assignment whose words are expanded.
type update struct {
	name    string
	at      *subscript
	adds    bool
	text    string
	isArray bool
	keyed   bool
	elems   []element
}

type element struct {
	at *subscript
	hole.Field
}

func (in *interp) assignment(a *syntax.Assign) { in.apply(in.expandAssign(a, false)) }

func (in *interp) expandAssign(a *syntax.Assign, keyed bool) update {
	u := update{name: a.Name.Value, adds: a.Append, isArray: a.Array != nil}
	if u.isArray && len(a.Array.Elems) > 0 && a.Array.Elems[0].Index != nil && !u.adds && in.is(dialect.Ksh) {
		keyed, u.keyed = true, true // ksh needs no declaration
	}
	index := func(x syntax.ArithmExpr) *subscript {
		if x == nil {
			return nil
		}
		in.Rare("an assignment to an element")
		s := in.subscript(x, keyed || in.mayBe(u.name, state.Assoc))
		return &s
	}
	u.at, u.text = index(a.Index), in.assignedText(a.Value)
	if a.Array == nil {
		return u
	}
	if len(a.Array.Elems) > 0 && isAssignmentWord(in.src.TextOf(a.Array.Elems[0])) {
		in.rareIn(dialect.Ksh, "a compound variable")
	}
	for _, e := range a.Array.Elems {
		if e.Index != nil {
			u.elems = append(u.elems, element{index(e.Index), hole.Field{Text: in.text(e.Value)}})
			continue
		}
		for _, f := range in.fields([]*syntax.Word{e.Value}) {
			u.elems = append(u.elems, element{Field: f})
		}
	}
	return u
}

// mayBe reports whether a variable has a shape on any path.
func (in *interp) mayBe(name string, s state.Shape) bool {
	return slices.ContainsFunc(in.w.Shell.Get(in.keys.Find(state.Variables, in.referent(name))), func(value state.Value) bool {
		v, ok := value.(*state.Variable)
		return ok && v.Shape == s
	})
}

func (in *interp) apply(u update) {
	switch {
	case u.isArray && in.rejectsAssignment(u.name):
	case u.isArray:
		in.assignArray(u)
	case u.at != nil:
		in.assignItem(u.name, *u.at, u.text, u.adds)
	case u.adds && in.attrsOf(u.name)&state.Integer != 0:
		in.assign(u.name, in.scalar(u.name)+"+"+u.text)
	case u.adds:
		if v := in.lookup(u.name); v != nil && v.Shape == state.Array && in.is(dialect.Zsh) {
			in.Rare("a scalar for an array")
			in.assignArray(update{name: u.name, adds: true, elems: []element{{Text: u.text}}})
			return
		}
		in.assign(u.name, in.scalar(u.name)+u.text)
	default:
		in.assign(u.name, u.text)
	}
}

// params returns the positional parameters.
func (in *interp) params() []hole.Field {
	if in.blind() {
		return []hole.Field{hole.AnyFields}
	}
	v, _ := in.get(state.KeyParams).(*state.Variable)
	params := in.noteRead(v).Fields()
	in.Spend(len(params))
	return params
}

func (in *interp) setParams(params []hole.Field) {
	in.Spend(2 * len(params))
	in.set(state.KeyParams, in.markTrusted(state.NewArray(params)))
}

func isAssignmentWord(word string) bool {
	name := leadingName(word)
	return name != "" && strings.HasPrefix(strings.TrimPrefix(word[len(name):], "+"), "=")
}
