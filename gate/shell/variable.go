package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// referent returns the variable that a name reference leads to.
func (in *interp) referent(name string) string {
	for range 8 {
		s := in.w.shell.get(in.find(variables, name))
		if !slices.ContainsFunc(s, func(v *value) bool { return v != nil && v.attrs&nameref != 0 }) {
			break
		}
		v := in.get(in.find(variables, name))
		if v == nil || v.attrs&nameref == 0 || v.text == "" {
			break
		}
		name = v.text
	}
	return name
}

// lookup returns a variable. It is nil if the variable is inherited and
// unknown, and so may be unset.
func (in *interp) lookup(name string) *value {
	name = in.referent(name)
	if v := in.rely(in.get(in.find(variables, name))); v != nil {
		return v
	}
	switch name {
	case "PWD":
		return &value{text: in.dir()}
	case "IFS":
		return &value{text: blanks}
	case "BASH_SOURCE":
		if in.self != "" && in.is(bash) {
			return &value{text: in.self}
		}
	}
	if text, ok := in.opts.Inherited[name]; ok && !in.on(keyCleanEnv) {
		return &value{text: text, attrs: exported}
	}
	return nil
}

// inheritedHole stands for the value of a variable that the command did not set.
func (in *interp) inheritedHole(variable string) string { return in.hole(name{variables, variable}) }

// scalar returns a variable's text.
func (in *interp) scalar(name string) string {
	v := in.lookup(name)
	if v == nil {
		return in.inheritedHole(name)
	}
	if v.shape == array && len(v.items) > 0 {
		return v.items[0].text
	}
	return v.text
}

func (in *interp) setVar(name string, v *value) {
	if v.handed() && in.find(handed, name) == 0 {
		in.key(handed, name)
		in.names = append(in.names, name)
	}
	in.set(in.key(variables, name), in.vouch(v))
}

func (in *interp) unsetVar(name string) { in.setVar(name, unsetValue) }

// attrsOf returns the attributes that a variable has on any path.
func (in *interp) attrsOf(name string) (a attrs) {
	for _, v := range in.w.shell.get(in.find(variables, name)).values() {
		if v != nil {
			a |= v.attrs
		} else if _, ok := in.opts.Inherited[name]; ok {
			a |= exported
		}
	}
	return a
}

// mark gives a variable some attributes and takes others away.
func (in *interp) mark(name string, give, take attrs) {
	v := in.lookup(name)
	if v == nil {
		v = &value{text: in.inheritedHole(name)}
	}
	marked := *v
	marked.attrs = v.attrs&^take | give
	in.setVar(in.referent(name), &marked)
}

// assign sets a variable to text, as name=text does.
func (in *interp) assign(name, text string) {
	name = in.referent(name)
	if array, at, ok := in.indexedName(name); ok {
		in.assignItem(array, at, text, false)
		return
	}
	if in.refuses(name) {
		return
	}
	if in.mayBe(name, array) && !in.is(zsh) {
		in.assignItem(name, subscript{text: "0"}, text, false)
		return
	}
	a := in.attrsOf(name) &^ readOnly
	switch {
	case a&integer != 0:
		text = in.arithText(text).String()
	case a&lowered != 0:
		text = strings.ToLower(text)
	case a&uppered != 0:
		text = strings.ToUpper(text)
	}
	if in.on(keyAllexport) {
		a |= exported
	}
	switch _, located := in.opts.Inherited[name]; {
	case text != unknown && (len(text) != len(unknown) || !in.outputs[text]):
		in.setVar(name, &value{text: text, attrs: a})
	case a != 0 || located || name == "PWD" || in.w.shell.get(keyNounset) != nil:
		in.setVar(name, &value{text: in.inheritedHole(name), attrs: a})
	case in.w.shell.get(in.find(variables, name)) != nil:
		// As little is known of it as of a variable never touched. Treating the
		// two alike keeps the rounds of a loop from multiplying worlds.
		in.set(in.key(variables, name), nil)
	}
}

// refuses reports whether a variable is read-only, so that it keeps its value.
func (in *interp) refuses(name string) bool {
	if in.attrsOf(name)&readOnly == 0 {
		return false
	}
	v := in.get(in.find(variables, name))
	if v == nil || v.attrs&readOnly == 0 {
		return false
	}
	in.mayExit(anyShell)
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
	field
}

func (in *interp) assignment(a *syntax.Assign) { in.apply(in.expandAssign(a, false)) }

func (in *interp) expandAssign(a *syntax.Assign, keyed bool) update {
	u := update{name: a.Name.Value, adds: a.Append, isArray: a.Array != nil}
	if u.isArray && len(a.Array.Elems) > 0 && a.Array.Elems[0].Index != nil && !u.adds && in.is(ksh) {
		keyed, u.keyed = true, true // ksh needs no declaration
	}
	index := func(x syntax.ArithmExpr) *subscript {
		if x == nil {
			return nil
		}
		s := in.subscript(x, keyed || in.mayBe(u.name, assoc))
		return &s
	}
	u.at, u.text = index(a.Index), in.text(a.Value)
	if a.Array == nil {
		return u
	}
	for _, e := range a.Array.Elems {
		if e.Index != nil {
			u.elems = append(u.elems, element{index(e.Index), field{text: in.text(e.Value)}})
			continue
		}
		for _, f := range in.fields([]*syntax.Word{e.Value}) {
			u.elems = append(u.elems, element{field: f})
		}
	}
	return u
}

// mayBe reports whether a variable has a shape on any path.
func (in *interp) mayBe(name string, s shape) bool {
	return slices.ContainsFunc(in.w.shell.get(in.find(variables, in.referent(name))), func(v *value) bool {
		return v != nil && v.shape == s
	})
}

func (in *interp) apply(u update) {
	switch {
	case (u.isArray || u.at != nil) && in.refuses(u.name):
	case u.isArray:
		in.assignArray(u)
	case u.at != nil:
		in.assignItem(u.name, *u.at, u.text, u.adds)
	case u.adds && in.attrsOf(u.name)&integer != 0:
		in.assign(u.name, in.scalar(u.name)+"+"+u.text)
	case u.adds:
		if v := in.lookup(u.name); v != nil && v.shape == array && in.is(zsh) {
			in.assignArray(update{name: u.name, adds: true, elems: []element{{field: field{text: u.text}}}})
			return
		}
		in.assign(u.name, in.scalar(u.name)+u.text)
	default:
		in.assign(u.name, u.text)
	}
}

// params returns the positional parameters.
func (in *interp) params() []field {
	params := in.rely(in.get(keyParams)).fields()
	in.spend(len(params))
	return params
}

func (in *interp) setParams(params []field) { in.set(keyParams, in.vouch(list(params))) }
