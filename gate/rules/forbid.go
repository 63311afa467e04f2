package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
)

// A Forbid is a [[forbid]] entry, ready to be matched.
type Forbid struct {
	config.Forbid
	// Program is a base name.
	Program string

	pattern    pattern
	exceptions []pattern
}

// ParseForbid prepares an entry. Parse returns the call that a command makes.
func ParseForbid(entry config.Forbid, parse func(command string) call.Call) Forbid {
	f := Forbid{Forbid: entry, pattern: newPattern(parse(entry.Command))}
	f.Program = f.pattern.program
	for _, command := range entry.Except {
		exception := newPattern(parse(command))
		exception.exact = true
		f.exceptions = append(f.exceptions, exception)
	}
	return f
}

// Reads reports whether the entry depends on a variable.
func (f Forbid) Reads(name string) bool {
	return slices.ContainsFunc(append(slices.Clip(f.exceptions), f.pattern), func(p pattern) bool {
		return slices.ContainsFunc(p.env, func(v call.Var) bool { return v.Name == name })
	})
}

// mode returns the entry's own mode, or else the rule's.
func (f Forbid) mode(p *config.Policy) config.Mode {
	if p.Mode(config.RuleForbid) == config.Off {
		return config.Off
	}
	return cmp.Or(f.Mode, p.Mode(config.RuleForbid))
}

func (j *Judge) forbid(c call.Call) {
	for _, f := range j.Forbids {
		for _, args := range f.candidates(c, j.reader.Commands) {
			u := usage{Call: c, args: args}
			if f.Program != "git" || len(f.pattern.path) > 0 { // what git's options mean depends on its subcommand
				u.args = respell(c, f.Program, args)
			}
			if j.Finder != nil {
				u.inherited = j.Finder.Env
			}
			if !f.forbids(u) {
				continue
			}
			finding := Finding{Rule: string(config.RuleForbid), What: "The policy forbids `" + f.Command + "`.", Instead: cmp.Or(f.Reason, "Leave it to the user.")}
			if name := f.pattern.unknownVariable(u); name != "" {
				finding = unknown(config.RuleForbid, "the value of "+name)
			}
			j.add(f.mode(j.Start), finding)
			break
		}
	}
}

// candidates returns the arguments that may match the entry. Commands holds the
// forms of a git or gh call, past git's global options and through each alias.
func (f Forbid) candidates(c call.Call, commands [][]call.Arg) [][]call.Arg {
	program := c.Program()
	switch {
	case program == f.Program && len(f.pattern.path) > 0 && len(commands) > 0:
		return commands
	case program == f.Program:
		return [][]call.Arg{c.Args[1:]}
	case program != "" || len(f.pattern.path)+len(f.pattern.rest) == 0:
		return nil // an unknown program is suspected only for its arguments
	}
	name := call.Word(path.Base(string(c.Args[0].Word)))
	if !name.Covers(f.Program) && !name.Covers("/"+f.Program) {
		return nil
	}
	return [][]call.Arg{c.Args[1:]}
}

// forbids reports whether a call matches the entry and no exception. A call that
// acts on a list is let through only if each forbidden item of it is.
func (f Forbid) forbids(u usage) bool {
	if !f.pattern.matches(u) {
		return false
	}
	// Each item is matched with all the options, so their number is bounded.
	const maxOptions = 100
	options := slices.DeleteFunc(slices.Clone(u.options()), func(a call.Arg) bool { return !isOption(string(a.Word)) })
	if len(f.exceptions) == 0 || len(options) > maxOptions {
		return true
	}
	items := slices.DeleteFunc(u.items(f.Program), func(item usage) bool { return !f.pattern.matches(item) })
	if len(items) == 0 {
		items = []usage{u}
	}
	return slices.ContainsFunc(items, func(item usage) bool {
		return !slices.ContainsFunc(f.exceptions, func(p pattern) bool { return p.program == f.Program && p.matches(item) })
	})
}

// mentioned reports whether text that could not be parsed may hold a call that
// the entry forbids. The text has no quotes.
func (f Forbid) mentioned(text string) bool {
	if !names(text, append([]string{f.Program}, f.pattern.path...)...) {
		return false
	}
	for _, v := range f.pattern.env {
		if !strings.Contains(text, v.Name) {
			return false
		}
	}
	if strings.ContainsAny(text, "$`~") { // the other words may be spelt by an expansion
		return true
	}
	// Any word may be one of the call's, but for those that would hide the words after them.
	words := slices.DeleteFunc(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n;&|()<>", r) }),
		func(word string) bool { return word == "--" })
	if slices.Contains(f.pattern.rest, "--") {
		return strings.Contains(text, "-- ")
	}
	if f.Program == "git" || f.Program == "gh" { // their options cannot be respelt out of place, so any may be the entry's
		return !slices.ContainsFunc(f.pattern.rest, isOption) || slices.ContainsFunc(words, func(word string) bool { return strings.Contains("-+:", word[:1]) })
	}
	return f.pattern.hasRest(usage{args: respell(call.Call{}, f.Program, call.Literal(words...))})
}
