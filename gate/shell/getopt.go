package shell

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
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
			if !attached && call.OneOf(name, long) {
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
