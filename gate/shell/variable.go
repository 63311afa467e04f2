package shell

import (
	"cmp"
	"slices"
	"strconv"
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
	if in.mayBe(name, array) && !in.is(zsh) {
		in.assignItem(name, subscript{text: "0"}, text, false)
		return
	}
	a := in.attrsOf(name)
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
	case a != 0 || located || name == "PWD":
		in.setVar(name, &value{text: in.inheritedHole(name), attrs: a})
	case in.w.shell.get(in.find(variables, name)) != nil:
		// As little is known of it as of a variable never touched. Treating the
		// two alike keeps the rounds of a loop from multiplying worlds.
		in.set(in.key(variables, name), nil)
	}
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

// asArray returns a copy of a variable to which elements can be added.
func (in *interp) asArray(name string) *value {
	v := in.lookup(name)
	switch {
	case v == nil:
		return list(nil) // arrays are not inherited
	case v.shape < array:
		return list(v.fields())
	}
	return &value{shape: v.shape, attrs: v.attrs, items: slices.Clone(v.items)}
}

func (in *interp) assignArray(u update) {
	v := list(nil)
	if u.adds {
		v = in.asArray(u.name)
	} else if u.keyed || in.mayBe(u.name, assoc) {
		v.shape = assoc
	} else if len(u.elems) == 0 && !in.mayBe(u.name, array) {
		v.attrs = compound
	}
	for i := 0; i < len(u.elems); i++ {
		switch e := u.elems[i]; {
		case e.at != nil:
			in.setItem(v, *e.at, e.text, false)
		case v.shape == assoc && i+1 < len(u.elems):
			i++
			in.setItem(v, subscript{text: e.text}, u.elems[i].text, false)
		default:
			v.items = append(v.items, item{field: e.field, index: v.length()})
		}
	}
	in.setVar(in.referent(u.name), v)
}

// length returns the index after an array's last.
func (v *value) length() int {
	if len(v.items) == 0 {
		return 0
	}
	return v.items[len(v.items)-1].index + 1
}

// A subscript is an array's key, or its index as text.
type subscript struct{ text string }

func (in *interp) subscript(x syntax.ArithmExpr, keyed bool) subscript {
	if !keyed {
		return subscript{in.arith(x).String()}
	}
	if w, ok := x.(*syntax.Word); ok {
		return subscript{in.text(w)}
	}
	return subscript{in.document(in.src.textOf(x))}
}

// locate returns the element that a subscript names, and whether that is certain.
func (in *interp) locate(v *value, at subscript) (it item, pos int, found, certain bool) {
	in.spend(len(v.items) / 8)
	vague := slices.ContainsFunc(v.items, func(it item) bool { return !known(it.key) })
	if !known(at.text) || vague {
		return item{key: unknown, index: v.length()}, len(v.items), false, false
	}
	if v.shape == assoc {
		pos = slices.IndexFunc(v.items, func(it item) bool { return it.key == at.text })
		if pos < 0 {
			return item{key: at.text}, len(v.items), false, true
		}
		return v.items[pos], pos, true, true
	}
	n, _ := strconv.Atoi(at.text)
	spread := slices.IndexFunc(v.items, func(it item) bool { return it.spread })
	switch {
	case n < 0 && spread >= 0:
		return item{key: unknown, index: v.length()}, len(v.items), false, false
	case n < 0:
		n += v.length()
	case in.is(zsh):
		n--
	}
	pos, found = slices.BinarySearchFunc(v.items, n, func(it item, n int) int { return cmp.Compare(it.index, n) })
	if found {
		it = v.items[pos]
	}
	it.index = n
	return it, pos, found, spread < 0 || pos < spread
}

func (in *interp) setItem(v *value, at subscript, text string, adds bool) {
	it, pos, found, _ := in.locate(v, at)
	if !adds {
		it.text = ""
	}
	it.field = field{text: it.text + text}
	if found {
		v.items[pos] = it
	} else {
		v.items = slices.Insert(v.items, pos, it)
	}
}

func (in *interp) assignItem(name string, at subscript, text string, adds bool) {
	v := in.asArray(name)
	in.setItem(v, at, text, adds)
	in.setVar(in.referent(name), v)
}

// params returns the positional parameters.
func (in *interp) params() []field {
	params := in.rely(in.get(keyParams)).fields()
	in.spend(len(params))
	return params
}

func (in *interp) setParams(params []field) { in.set(keyParams, in.vouch(list(params))) }
