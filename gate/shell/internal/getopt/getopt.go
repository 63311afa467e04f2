// Package getopt reads the options of builtins and programs.
package getopt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/shell/internal/hole"
)

// An Option is a flag of a builtin or wrapper, named without its dashes.
type Option struct{ Name, Value string }

// Options are in the order given.
type Options []Option

// Has reports whether any of the names was given.
func (opts Options) Has(names ...string) bool {
	_, ok := opts.Value(names...)
	return ok
}

// Value returns the value of the last option with one of the names.
func (opts Options) Value(names ...string) (string, bool) {
	for _, o := range slices.Backward(opts) {
		if slices.Contains(names, o.Name) {
			return o.Value, true
		}
	}
	return "", false
}

// Only reports whether each option is one of some letters.
func (opts Options) Only(letters string) bool {
	return !slices.ContainsFunc(opts, func(o Option) bool { return len(o.Name) != 1 || !strings.Contains(letters, o.Name) })
}

// A Spec names the options that take a value.
type Spec struct {
	// Short holds letters. One followed by '?' takes a value only in the same word.
	Short string
	// Long holds names divided by spaces.
	Long string
	// Unlisted says whether any other option takes a value, given the text that
	// would be that value. Nil says no.
	Unlisted func(name, value string) bool
}

// Parse is [Spec.Parse] for a program all of whose options are known.
func Parse(args []hole.Field, short, long string) (Options, []hole.Field) {
	return Spec{Short: short, Long: long}.Parse(args)
}

// Parse reads options up to the first operand.
func (s Spec) Parse(args []hole.Field) (opts Options, operands []hole.Field) {
	next := func() (value string) {
		if len(args) > 0 {
			value, args = args[0].Text, args[1:]
		}
		return value
	}
	unlisted := func(name, attached string) bool {
		return s.Unlisted != nil && len(args) > 0 && s.Unlisted(name, cmp.Or(attached, args[0].Text))
	}
	for len(args) > 0 && len(args[0].Text) > 1 && args[0].Text[0] == '-' {
		word := next()
		if word == "--" {
			break
		}
		if name, ok := strings.CutPrefix(word, "--"); ok {
			name, value, attached := strings.Cut(name, "=")
			name, listed := completed(name, s.Long)
			if !attached && (listed || unlisted(name, "")) {
				value = next()
			}
			opts = append(opts, Option{name, value})
			continue
		}
		for word = word[1:]; word != ""; {
			o := Option{Name: word[:1]}
			word = word[1:]
			if strings.Contains(s.Short, o.Name) || unlisted(o.Name, word) {
				o.Value, word = word, ""
				if o.Value == "" && !strings.Contains(s.Short, o.Name+"?") {
					o.Value = next()
				}
			}
			opts = append(opts, o)
		}
	}
	return opts, args
}

// completed returns the one of some long options that a name is, or begins.
func completed(name, long string) (full string, found bool) {
	full = name
	for candidate := range strings.FieldsSeq(long) {
		if candidate == name || !found && strings.HasPrefix(candidate, name) {
			full, found = candidate, true
		}
	}
	return full, found
}

// ParseAnywhere is [Parse] for programs that also take options after operands.
func ParseAnywhere(args []hole.Field, short, long string) (opts Options, operands []hole.Field) {
	for len(args) > 0 {
		more, rest := Parse(args, short, long)
		opts = append(opts, more...)
		if read := len(args) - len(rest); len(rest) == 0 || read > 0 && args[read-1].Text == "--" {
			return opts, append(operands, rest...)
		}
		operands, args = append(operands, rest[0]), rest[1:]
	}
	return opts, operands
}
