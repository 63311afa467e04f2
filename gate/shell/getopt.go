package shell

import (
	"slices"
	"strings"
)

// An option is a flag of a builtin or wrapper, named without its dashes.
type option struct{ name, value string }

type options []option

func (opts options) has(names ...string) bool {
	_, ok := opts.value(names...)
	return ok
}

// value returns the value of the last option with one of the names.
func (opts options) value(names ...string) (string, bool) {
	for _, o := range slices.Backward(opts) {
		if slices.Contains(names, o.name) {
			return o.value, true
		}
	}
	return "", false
}

// getopt reads options up to the first operand. Only those that take a value
// need be named: short ones as letters, long ones divided by spaces. A letter
// followed by '?' takes a value only in the same word.
func getopt(args []field, short, long string) (opts options, operands []field) {
	next := func() (value string) {
		if len(args) > 0 {
			value, args = args[0].text, args[1:]
		}
		return value
	}
	for len(args) > 0 && len(args[0].text) > 1 && args[0].text[0] == '-' {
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
			opts = append(opts, option{name, value})
			continue
		}
		for word = word[1:]; word != ""; {
			o := option{name: word[:1]}
			if word = word[1:]; strings.Contains(short, o.name) {
				if o.value, word = word, ""; o.value == "" && !strings.Contains(short, o.name+"?") {
					o.value = next()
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

// getoptAnywhere is [getopt] for programs that also take options after operands.
func getoptAnywhere(args []field, short, long string) (opts options, operands []field) {
	for len(args) > 0 {
		more, rest := getopt(args, short, long)
		opts = append(opts, more...)
		if read := len(args) - len(rest); len(rest) == 0 || read > 0 && args[read-1].text == "--" {
			return opts, append(operands, rest...)
		}
		operands, args = append(operands, rest[0]), rest[1:]
	}
	return opts, operands
}
