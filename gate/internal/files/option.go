package files

import (
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// A commandLine is a call's arguments, read as GNU's tools read them.
type commandLine struct {
	options  []option
	operands []call.Arg
}

// An option is named without its dashes.
type option struct {
	name  string
	value call.Word
}

// parse needs only the options that take a value, divided by spaces. A letter
// followed by "?" takes one only within its own word.
func parse(args []call.Arg, valued string) commandLine {
	var line commandLine
	for i := 0; i < len(args); i++ {
		word := string(args[i].Word)
		if word == "--" {
			line.operands = append(line.operands, args[i+1:]...)
			break
		}
		if len(word) < 2 || word[0] != '-' {
			line.operands = append(line.operands, args[i])
			continue
		}
		found, needsValue := splitOptions(word, valued)
		if needsValue && i+1 < len(args) {
			i++
			found[len(found)-1].value = args[i].Word
		}
		line.options = append(line.options, found...)
	}
	return line
}

// splitOptions returns the options in a word, and whether the next word is the
// value of the last.
func splitOptions(word, valued string) (found []option, needsValue bool) {
	if long, ok := strings.CutPrefix(word, "--"); ok {
		name, value, attached := strings.Cut(long, "=")
		return []option{{name, call.Word(value)}}, !attached && call.OneOf(name, valued)
	}
	for i := 1; i < len(word); i++ {
		name, rest := word[i:i+1], call.Word(word[i+1:])
		switch {
		case call.OneOf(name, valued):
			return append(found, option{name, rest}), rest == ""
		case call.OneOf(name+"?", valued):
			return append(found, option{name, rest}), false
		}
		found = append(found, option{name: name})
	}
	return found, false
}

// value returns that of the last option with one of the names, which are
// divided by spaces. A long option may be shortened.
func (line commandLine) value(names string) (value call.Word, given bool) {
	for _, o := range line.options {
		for name := range strings.FieldsSeq(names) {
			if o.name == name || len(o.name) > 1 && strings.HasPrefix(name, o.name) {
				value, given = o.value, true
			}
		}
	}
	return value, given
}

func (line commandLine) has(names string) bool {
	_, given := line.value(names)
	return given
}
