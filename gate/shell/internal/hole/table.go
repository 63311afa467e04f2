package hole

import (
	"cmp"
	"iter"
	"strings"
	"unicode/utf8"
)

// An Origin is what is known of the text that a hole stands for.
type Origin struct {
	// File is the file on disk whose content it is.
	File string
	// Source is text that it may be, or be a part of.
	Source string
	// Pattern is the glob of which it is a wildcard, and Match that glob with
	// the hole for each wildcard.
	Pattern, Match string
	// Output marks all that a command substitution prints.
	Output bool
	// Optional marks what a program prints beside known text. It may be nothing.
	Optional bool
}

// A Table gives holes their identity. The zero value is ready to use.
type Table struct {
	ids     map[any]int
	origins []Origin
}

// For returns the hole that stands for a comparable thing: a variable, a file, a
// node of the tree. Past 65,000 things, holes are shared.
func (t *Table) For(thing any) string {
	id, ok := t.ids[thing]
	if !ok {
		if t.ids == nil {
			t.ids = map[any]int{}
		}
		id = len(t.ids) % (count - 1)
		t.ids[thing] = id
	}
	return string(rune(first + 1 + id))
}

// New returns a hole that stands for nothing else.
func (t *Table) New() string { return t.For(len(t.ids)) }

// SetOrigin records the origin of a hole that the table has given out.
func (t *Table) SetOrigin(h string, o Origin) {
	id := index(h)
	for len(t.origins) <= id {
		t.origins = append(t.origins, Origin{})
	}
	t.origins[id] = o
}

// Origin returns the origin of s if that is one hole, and else the zero value.
func (t *Table) Origin(s string) Origin {
	if id := index(s); id >= 0 && id < len(t.origins) {
		return t.origins[id]
	}
	return Origin{}
}

// Optional reports whether a hole stands for words or lines that may be absent.
func (t *Table) Optional(h string) bool {
	return h == OptionalSpace || h == OptionalNewline || t.Origin(h).Optional
}

func index(h string) int {
	if len(h) != len(Unknown) {
		return -1
	}
	r, _ := utf8.DecodeRuneInString(h)
	return int(r) - first - 1
}

// WithSources replaces each hole that has a source by that source.
func (t *Table) WithSources(s string) string {
	return Map(s, func(h string) string { return cmp.Or(t.Origin(h).Source, h) })
}

// All yields the holes in s.
func All(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := strings.IndexByte(s, LeadByte); i >= 0; i = strings.IndexByte(s, LeadByte) {
			_, n := utf8.DecodeRuneInString(s[i:])
			if !yield(s[i : i+n]) {
				return
			}
			s = s[i+n:]
		}
	}
}
