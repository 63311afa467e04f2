// Package getopt reads the options of builtins and programs.
package getopt

import (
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

// Parse reads options up to the first operand. Only those that take a value
// need be named: short ones as letters, long ones divided by spaces. A letter
// followed by '?' takes a value only in the same word.
func Parse(args []hole.Field, short, long string) (opts Options, operands []hole.Field) {
	next := func() (value string) {
		if len(args) > 0 {
			value, args = args[0].Text, args[1:]
		}
		return value
	}
	for len(args) > 0 && len(args[0].Text) > 1 && args[0].Text[0] == '-' {
		word := next()
		if word == "--" {
			break
		}
		if name, ok := strings.CutPrefix(word, "--"); ok {
			name, value, attached := strings.Cut(name, "=")
			name, takesValue := completed(name, long)
			if !attached && takesValue {
				value = next()
			}
			opts = append(opts, Option{name, value})
			continue
		}
		for word = word[1:]; word != ""; {
			o := Option{Name: word[:1]}
			word = word[1:]
			if strings.Contains(short, o.Name) {
				o.Value, word = word, ""
				if o.Value == "" && !strings.Contains(short, o.Name+"?") {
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
