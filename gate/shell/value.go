package shell

import (
	"cmp"
	"slices"
	"strings"
)

// A field is one word after expansion.
type field struct {
	text    string
	spread  bool   // stands for any number of words
	glob    string // the word as it stays if it is a pattern that matches no file
	pattern string // the same with its quoted wildcards escaped
}

var anyFields = field{text: unknown, spread: true}

func texts(fields []field) []string {
	out := make([]string, len(fields))
	for i, f := range fields {
		out[i] = f.text
	}
	return out
}

// joined returns fields as one text. A field that may be absent takes its
// separator with it.
func joined(fields []field, sep string) string {
	var b strings.Builder
	absent := true
	for _, f := range fields {
		if !absent && !f.mayVanish() {
			b.WriteString(sep)
		} else if !absent && sep != "" {
			b.WriteString(softGap)
		}
		b.WriteString(f.text)
		absent = false
	}
	return b.String()
}

func (f field) mayVanish() bool { return f.spread && bare(f.text) == "" }

type shape uint8

const (
	scalar shape = iota
	unset
	array
	assoc
)

type attrs uint8

const (
	exported attrs = 1 << iota
	integer
	nameref
	lowered
	uppered
	directory // set by cd
	readOnly
	compound // made by name=(), which to ksh is no array until it gets an element
)

// An item is an element of an array.
type item struct {
	field
	index int    // in an indexed array
	key   string // in an associative one
}

// A value is the immutable content of a variable, a file or another piece of
// state. Nil is state that the command has not touched.
type value struct {
	shape shape
	attrs attrs
	text  string
	items []item
	prev  *value    // the text before this one, in a file that was appended to
	fn    *function // of a function
	since int       // of an alias, the line that defined it; of a variable, see [interp.vouch]
}

var (
	unsetValue   = &value{shape: unset}
	unknownValue = &value{text: unknown}
	unknownLines = &value{text: unknown + "\n"}
	emptyValue   = &value{}
)

func list(fields []field) *value {
	v := &value{shape: array, items: make([]item, len(fields))}
	for i, f := range fields {
		v.items[i] = item{field: f, index: i}
	}
	return v
}

// fields returns the elements of an array, or a scalar as one element.
func (v *value) fields() []field {
	switch {
	case v == nil || v.shape == unset:
		return nil
	case v.shape == scalar:
		return []field{{text: v.text}}
	}
	out := make([]field, len(v.items))
	for i, it := range v.items {
		out[i] = it.field
	}
	return out
}

// handed reports whether a variable changes the environment of a child process.
func (v *value) handed() bool {
	return v != nil && (v.shape == unset || v.shape == scalar && v.attrs&exported != 0)
}

// content returns a file's text with all that was appended to it.
func (v *value) content() string {
	if v.prev == nil {
		return v.text
	}
	var parts []string
	for ; v != nil; v = v.prev {
		parts = append(parts, v.text)
	}
	slices.Reverse(parts)
	return strings.Join(parts, "")
}

func (v *value) equal(o *value) bool {
	if v == o || v == nil || o == nil {
		return v == o
	}
	return v.shape == o.shape && v.attrs == o.attrs && v.text == o.text && v.fn == o.fn &&
		v.since == o.since && slices.Equal(v.items, o.items) && v.prev == o.prev
}

func (v *value) size() (n int) {
	for ; v != nil; v = v.prev {
		n += len(v.text) + len(v.items)
	}
	return n
}

// A slot holds the values that a piece of state may have. Nil is untouched.
type slot []*value

// maxValues bounds a slot: six optional flags in one variable stay exact.
// Directories get fewer, since a cd in a loop makes ever more.
const maxValues, maxDirectories = 64, 12

func (s slot) values() slot {
	if s == nil {
		return slot{nil}
	}
	return s
}

func (s slot) equal(o slot) bool { return slices.EqualFunc(s, o, (*value).equal) }

func (s slot) union(o slot) slot {
	s = slices.Clip(s.values())
	for _, v := range o.values() {
		if !slices.ContainsFunc(s, v.equal) {
			s = append(s, v)
		}
	}
	most := maxValues
	if last := s[len(s)-1]; last != nil && last.attrs&directory != 0 {
		most = maxDirectories
	}
	return s.atMost(most)
}

// sketch is a [slot.union] that keeps few values.
func (s slot) sketch(o slot) slot { return s.union(o).atMost(4) }

func (s slot) atMost(most int) slot {
	if len(s) <= most {
		return s
	}
	// Values grow by optional parts, so the extremes show each part present
	// and absent. An unknown value stands for those between.
	s = slices.SortedStableFunc(slices.Values(s), func(a, b *value) int { return cmp.Compare(a.size(), b.size()) })
	return slices.Concat(s[:most/4], s[len(s)-most/4:]).blurred()
}

// blurred adds a value of the same kind of which nothing is known.
func (s slot) blurred() slot {
	last := s.values()[len(s.values())-1]
	if last == nil {
		return s.union(slot{unknownValue})
	}
	if last.fn != nil {
		return s
	}
	v := &value{text: unknown}
	if last.shape >= array {
		v = list([]field{anyFields})
	}
	v.attrs = last.attrs
	return s.union(slot{v})
}
