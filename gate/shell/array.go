package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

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

// indexedName divides a name such as a[1], which read and ${!x} may be given.
func (in *interp) indexedName(name string) (array string, at subscript, ok bool) {
	array, index, ok := strings.Cut(name, "[")
	if !ok {
		return "", subscript{}, false
	}
	if index = strings.TrimSuffix(index, "]"); index != "@" && index != "*" && !in.mayBe(array, assoc) {
		index = in.arithText(index).String()
	}
	return array, subscript{index}, true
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

// maxOverwritten is the longest array in which an assignment at an unknown
// subscript is followed into each element. In a longer one it only adds.
const maxOverwritten = 4

func (in *interp) setItem(v *value, at subscript, text string, adds bool) {
	it, pos, found, _ := in.locate(v, at)
	if n := len(v.items); !known(it.key) && n > 0 && n <= maxOverwritten {
		if i := in.choose(n + 1); i > 0 {
			it, pos, found = v.items[i-1], i-1, true
		}
	}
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
