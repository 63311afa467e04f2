package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
)

// asArray returns a copy of a variable to which elements can be added.
func (in *interp) asArray(name string) *state.Variable {
	v := in.lookup(name)
	switch {
	case v == nil:
		return state.NewArray(nil) // arrays are not inherited
	case v.Attrs&state.MaybeUnset != 0:
		return state.NewArray([]hole.Field{hole.AnyFields})
	case v.Shape < state.Array:
		return state.NewArray(v.Fields())
	}
	return &state.Variable{Shape: v.Shape, Attrs: v.Attrs, Items: slices.Clone(v.Items)}
}

func (in *interp) assignArray(u update) {
	if in.attrsOf(u.name)&state.Exported != 0 {
		in.Rare("an exported array")
	}
	v := state.NewArray(nil)
	if u.adds {
		if old := in.lookup(u.name); old != nil && old.Shape == state.Scalar {
			in.Rare("a scalar that becomes an array")
		}
		v = in.asArray(u.name)
	} else if u.keyed || in.mayBe(u.name, state.Assoc) {
		v.Shape = state.Assoc
	} else if len(u.elems) == 0 && !in.mayBe(u.name, state.Array) {
		v.Attrs = state.Compound
	}
	for i := 0; i < len(u.elems); i++ {
		switch e := u.elems[i]; {
		case e.at != nil:
			in.setItem(v, *e.at, e.Text, false)
		case v.Shape == state.Assoc && i+1 < len(u.elems):
			i++
			in.setItem(v, subscript{text: e.Text}, u.elems[i].Text, false)
		case v.Shape == state.Assoc:
			in.setItem(v, subscript{text: hole.Unknown}, e.Text, false)
		default:
			v.Items = append(v.Items, state.Item{Field: e.Field, Index: v.End()})
		}
	}
	in.setArray(u.name, v)
}

// setArray stores an array. Attributes are not applied to its elements, which
// they so make unknown.
func (in *interp) setArray(name string, v *state.Variable) {
	name = in.referent(name)
	if name == "argv" && in.is(dialect.Zsh) {
		in.setParams(v.Fields())
		return
	}
	in.setVar(name, v)
}

// scramble makes an array any number of unknown words, which may be those it
// had or some more.
func (in *interp) scramble(v *state.Variable, construct string, more ...string) {
	v.Items = state.NewArray(in.someOf(construct, append(v.Fields(), hole.Words(more...)...)...)).Items
	if v.Shape == state.Assoc {
		v.Items[0].Key = hole.Unknown
	}
}

// A subscript is an array's key, or its index as text.
type subscript struct{ text string }

func (in *interp) subscript(x syntax.ArithmExpr, keyed bool) subscript {
	if !keyed {
		return subscript{in.arith(x).String()}
	}
	if w, ok := x.(*syntax.Word); ok {
		key := in.text(w)
		if key == "@" || key == "*" {
			key = hole.Unknown // not all elements, as it would be if it were typed
		}
		return subscript{key}
	}
	return subscript{in.document(in.src.TextOf(x))}
}

// indexedName divides a name such as a[1], which read and ${!x} may be given.
func (in *interp) indexedName(name string) (array string, at subscript, ok bool) {
	array, index, ok := strings.Cut(name, "[")
	if !ok {
		return "", subscript{}, false
	}
	in.Rare("a subscript in a name")
	index = strings.TrimSuffix(index, "]")
	if index != "@" && index != "*" && !in.mayBe(array, state.Assoc) {
		index = in.arithText(index).String()
	}
	return array, subscript{index}, true
}

// locate returns the element that a subscript names, and whether that is certain.
func (in *interp) locate(v *state.Variable, at subscript) (it state.Item, pos int, found, certain bool) {
	in.Spend(len(v.Items) / 8)
	vague := slices.ContainsFunc(v.Items, func(it state.Item) bool { return !hole.Known(it.Key) })
	if !hole.Known(at.text) || vague {
		return state.Item{Key: hole.Unknown, Index: v.End()}, len(v.Items), false, false
	}
	if v.Shape == state.Assoc {
		pos = slices.IndexFunc(v.Items, func(it state.Item) bool { return it.Key == at.text })
		if pos < 0 {
			return state.Item{Key: at.text}, len(v.Items), false, true
		}
		return v.Items[pos], pos, true, true
	}
	n, _ := strconv.Atoi(at.text)
	spread := slices.IndexFunc(v.Items, func(it state.Item) bool { return it.Spread })
	switch {
	case n < 0 && spread >= 0:
		return state.Item{Key: hole.Unknown, Index: v.End()}, len(v.Items), false, false
	case n < 0:
		n += v.End()
	case in.is(dialect.Zsh):
		n--
	}
	pos, found = slices.BinarySearchFunc(v.Items, n, func(it state.Item, n int) int { return cmp.Compare(it.Index, n) })
	if found {
		it = v.Items[pos]
	}
	it.Index = n
	return it, pos, found, spread < 0 || pos < spread
}

// maxOverwritten is the longest array in which an assignment at an unknown
// subscript is followed into each element.
const maxOverwritten = 4

func (in *interp) setItem(v *state.Variable, at subscript, text string, adds bool) {
	it, pos, found, certain := in.locate(v, at)
	switch {
	case !certain && len(v.Items) > maxOverwritten:
		in.scramble(v, "an unknown subscript", text)
		return
	case !certain:
		it, pos = state.Item{Key: hole.Unknown, Index: v.End()}, in.Choose(len(v.Items)+1)
		found = pos < len(v.Items)
		if found {
			it = v.Items[pos]
		}
	case v.Shape == state.Array && it.Index < 0:
		return
	}
	if adds {
		text = it.Text + text
	}
	it.Field = hole.Field{Text: text}
	if found {
		v.Items[pos] = it
	} else {
		v.Items = slices.Insert(v.Items, pos, it)
	}
}

func (in *interp) assignItem(name string, at subscript, text string, adds bool) {
	if in.rejectsAssignment(name) {
		return
	}
	if old := in.lookup(name); old != nil && old.Shape == state.Scalar && in.is(dialect.Zsh) {
		in.assign(name, in.unmodelled("a subscript of a scalar", old.Text, text))
		return
	}
	v := in.asArray(name)
	in.setItem(v, at, text, adds)
	in.setArray(name, v)
}
