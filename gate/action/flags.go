package action

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// A table lists a command's options, separated by white space. Being text, it
// costs nothing at start-up. Each entry is "name", "n,name" or "n," and may end
// in marks:
//
//	=  takes a value
//	?  takes a value only if it is attached
//	!  has no --no- form
//	+  came after git 2.39, so it makes no abbreviation ambiguous
type table string

// An option is one entry of a [table].
type option struct {
	short, long, marks string
}

func (o option) is(mark string) bool { return strings.Contains(o.marks, mark) }

func (o option) name() string {
	if o.long == "" {
		return o.short
	}
	return o.long
}

func (t table) options(yield func(option) bool) {
	for entry := range strings.FieldsSeq(string(t)) {
		names := strings.TrimRight(entry, "=?!+")
		o := option{long: names, marks: entry[len(names):]}
		if len(names) > 1 && names[1] == ',' {
			o.short, o.long = names[:1], names[2:]
		}
		if !yield(o) {
			return
		}
	}
}

// find returns the option with a long name or a letter.
func (t table) find(name string, long bool) (option, bool) {
	for o := range t.options {
		if long && o.long == name || !long && o.short == name {
			return o, true
		}
	}
	return option{}, false
}

// A flag is one use of an option.
type flag struct {
	name  string
	value call.Word
	off   bool // negated: --no-force, --draft=false
}

// A cmdline is a command's arguments, sorted into flags and operands.
type cmdline struct {
	flags    []flag
	operands []call.Word
	// dashes is the number of operands before "--", or -1 without one.
	dashes int
	// vague says that an argument which is not known may be a flag.
	vague bool
	// foreign says that an operand may be a flag's value: the flag is not in the
	// table, or the word after it may vanish.
	foreign bool
	// unlisted holds the flags that the table lacks, as they are spelt.
	unlisted []call.Word

	rest []call.Arg // not yet read
}

// next takes the next argument.
func (c *cmdline) next() (call.Word, bool) {
	if len(c.rest) == 0 {
		return "", false
	}
	word := c.rest[0].Word
	c.rest = c.rest[1:]
	return word, true
}

// add records a flag. One that needs a value and has none attached takes the
// next argument, whatever that looks like; add fails if there is none.
func (c *cmdline) add(o option, f flag, attached bool) (ok bool) {
	f.name, ok = o.name(), true
	if o.is("=") && !attached && !f.off {
		f.value, ok = c.next()
	}
	c.flags = append(c.flags, f)
	return ok
}

// addForeign passes over a flag that the table lacks. A well-formed one may be
// from a newer version; any other is an error in every version.
func (c *cmdline) addForeign(name, spelt call.Word) (ok bool) {
	c.foreign, c.unlisted = true, append(c.unlisted, spelt)
	c.vague = c.vague || !name.Known()
	return wellFormed(name)
}

// endOptions takes all that is left as operands.
func (c *cmdline) endOptions() {
	c.operands = append(c.operands, words(c.rest)...)
	c.rest = nil
}

// last returns the last use of any of the named flags, which is the one that counts.
func (c *cmdline) last(names ...string) (flag, bool) {
	for _, f := range slices.Backward(c.flags) {
		if slices.Contains(names, f.name) {
			return f, true
		}
	}
	return flag{}, false
}

// on reports whether any of the named flags ends up set.
func (c *cmdline) on(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		f, ok := c.last(name)
		return ok && !f.off
	})
}

// value returns the value of the last of the named flags, or "".
func (c *cmdline) value(names ...string) call.Word {
	f, _ := c.last(names...)
	return f.value
}

// values returns the values of a flag that may be repeated.
func (c *cmdline) values(name string) []call.Word {
	var values []call.Word
	for _, f := range c.flags {
		switch {
		case f.name != name:
		case f.off:
			values = nil
		default:
			values = append(values, f.value)
		}
	}
	return values
}

// knownOperands returns the operands of which something is known.
func (c *cmdline) knownOperands() []call.Word {
	return slices.DeleteFunc(slices.Clone(c.operands), opaque)
}

// operand returns the operand at an index, or else the fallback.
func (c *cmdline) operand(i int, fallback call.Word) call.Word {
	if i < len(c.operands) {
		return c.operands[i]
	}
	return fallback
}

// asFlag returns a word as a flag, if it reads as one. Text after a leading
// hole counts as a long flag or as the table's letters, but "$name-fix" and
// "$name-foo" are names.
func (t table) asFlag(w call.Word) (call.Word, bool) {
	rest := call.Word(strings.TrimLeft(string(w), call.Hole))
	if rest != w && len(rest) > 1 && rest[0] == '-' && (rest[1] == '-' && len(rest) > 2 || t.hasLetters(string(rest[1:]))) {
		return rest, true
	}
	return w, len(w) > 1 && w[0] == '-'
}

// hasLetters reports whether a cluster is options only, with no value attached.
func (t table) hasLetters(letters string) bool {
	for i := range len(letters) {
		if o, ok := t.find(letters[i:i+1], false); !ok || o.is("=") && i+1 < len(letters) {
			return false
		}
	}
	return true
}

func wellFormed(name call.Word) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789" + call.Hole
	return name != "" && name[0] != '-' && strings.Trim(string(name), letters+"-") == ""
}
