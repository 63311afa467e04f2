package state

import (
	"slices"

	"github.com/shgate/shgate/gate/shell/internal/hole"
)

// A Variable is the value of a shell variable, with its attributes.
type Variable struct {
	Shape Shape
	Attrs Attrs
	Text  string // of a scalar
	Items []Item // of an array, in the order of their indexes
	// Epoch is the one in which the variable was set from trusted values, or 0.
	Epoch int
}

// A Shape is the kind of a variable.
type Shape uint8

// The shapes. Those from Array on have items.
const (
	Scalar Shape = iota
	Unset
	Array
	Assoc
)

// Attrs is a set of attributes.
type Attrs uint16

// The attributes.
const (
	Exported Attrs = 1 << iota
	Integer
	Nameref
	Lowercase
	Uppercase
	ReadOnly
	MaybeUnset // its text is unknown, and so is whether it has a value
	Compound   // made by name=(), which to ksh is no array until it gets an element
)

// An Item is an element of an array.
type Item struct {
	hole.Field
	Index int    // in an indexed array
	Key   string // in an associative one
}

// NewArray returns an array of fields, indexed from 0.
func NewArray(fields []hole.Field) *Variable {
	v := &Variable{Shape: Array, Items: make([]Item, len(fields))}
	for i, f := range fields {
		v.Items[i] = Item{Field: f, Index: i}
	}
	return v
}

// Fields returns the elements of an array, or a scalar as one element.
func (v *Variable) Fields() []hole.Field {
	switch {
	case v == nil || v.Shape == Unset:
		return nil
	case v.Shape == Scalar:
		return []hole.Field{{Text: v.Text}}
	}
	out := make([]hole.Field, len(v.Items))
	for i, it := range v.Items {
		out[i] = it.Field
	}
	return out
}

// End returns the index after an array's last.
func (v *Variable) End() int {
	if len(v.Items) == 0 {
		return 0
	}
	return v.Items[len(v.Items)-1].Index + 1
}

// InEnv reports whether a variable or function changes the environment of a
// child process.
func InEnv(v Value) bool {
	switch v := v.(type) {
	case *Variable:
		return v != nil && (v.Shape == Unset || v.Shape == Scalar && v.Attrs&Exported != 0)
	case Function:
		return v.Exported
	}
	return false
}

func (v *Variable) equal(other Value) bool {
	o, ok := other.(*Variable)
	return ok && v.Shape == o.Shape && v.Attrs == o.Attrs && v.Text == o.Text && v.Epoch == o.Epoch && slices.Equal(v.Items, o.Items)
}

func (v *Variable) size() int { return len(v.Text) + len(v.Items) }

func (v *Variable) widened() Value {
	w := &Variable{Text: hole.Unknown}
	if v.Shape >= Array {
		w = NewArray([]hole.Field{hole.AnyFields})
	}
	w.Attrs = v.Attrs
	return w
}
