package action

import (
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// parseGit reads arguments as git's subcommands do. It fails where git prints
// its usage and stops.
func parseGit(t table, args []call.Arg) (*cmdline, bool) {
	c := &cmdline{rest: args, dashes: -1}
	for len(c.rest) > 0 {
		if !c.gitArg(t) {
			return nil, false
		}
	}
	return c, true
}

// parseGitLeading is [parseGit] for a subcommand whose options end at its first
// operand, which it leaves in rest.
func parseGitLeading(t table, args []call.Arg) (*cmdline, bool) {
	c := &cmdline{rest: args, dashes: -1}
	for len(c.rest) > 0 {
		word, isFlag := t.asFlag(c.rest[0].Word)
		if endsOptions(word) {
			c.next()
			break
		}
		if !isFlag {
			break
		}
		if !c.gitArg(t) {
			return nil, false
		}
	}
	return c, true
}

// parseVerb is [parseGit] for a subcommand whose first operand is a verb with
// options of its own.
func parseVerb(command string, args []call.Arg) (verb call.Word, c *cmdline, ok bool) {
	c, ok = parseGitLeading("v,verbose", args)
	if !ok {
		return "", nil, false
	}
	verb, _ = c.next()
	c, ok = parseGit(verbOptions(command, verb), c.rest)
	return verb, c, ok
}

func endsOptions(word call.Word) bool { return word == "--" || word == "--end-of-options" }

func (c *cmdline) gitArg(t table) (ok bool) {
	word, _ := c.next()
	word, isFlag := t.asFlag(word)
	switch {
	case !isFlag:
		c.operands = append(c.operands, word)
	case endsOptions(word):
		c.dashes = len(c.operands)
		c.endOptions()
	case word == "--help" || word == "--help-all":
		return false
	case hasPrefix(word, "--"):
		return c.gitLong(t, word[2:])
	default:
		return c.gitCluster(t, word[1:])
	}
	return true
}

func (c *cmdline) gitLong(t table, word call.Word) (ok bool) {
	name, value, attached := cut(word, "=")
	o, off, matches := t.abbreviated(name.Bare())
	switch {
	case matches == 0 || matches > 1 && !name.Known():
		return c.addForeign(name, "--"+word)
	case matches > 1:
		return false
	case attached && (off || !o.is("=") && !o.is("?")):
		return false
	case !attached && !name.Known() && o.is("="):
		value, attached = call.Unknown, true
	}
	return c.add(o, flag{value: value, off: off}, attached)
}

// abbreviated finds the options that a long name spells or starts, plainly or
// negated. A full spelling is the only match.
func (t table) abbreviated(name string) (found option, off bool, matches int) {
	negated, hasNo := strings.CutPrefix(name, "no-")
	recent := false // the matches so far are of recent options only
	for o := range t.options {
		if o.long == "" {
			continue
		}
		plain, isNo := strings.CutPrefix(o.long, "no-")
		canNegate := !o.is("!")
		switch {
		case name == o.long:
			return o, false, 1
		case canNegate && (hasNo && negated == o.long || isNo && name == plain):
			return o, true, 1
		}
		plainly := strings.HasPrefix(o.long, name)
		negatedly := canNegate && (strings.HasPrefix("no-", name) ||
			hasNo && strings.HasPrefix(o.long, negated) || isNo && strings.HasPrefix(plain, name))
		if !plainly && !negatedly || o.is("+") && matches > 0 {
			continue
		}
		if recent {
			matches = 0
		}
		found, off, matches, recent = o, !plainly, matches+1, o.is("+")
	}
	return found, off, matches
}

func (c *cmdline) gitCluster(t table, letters call.Word) (ok bool) {
	for i := 0; i < len(letters); i++ {
		o, known := t.find(string(letters[i:i+1]), false)
		switch {
		case hasPrefix(letters[i:], call.Hole): // it may be empty, and then the letters go on
			if !t.hasLetters(letters[i+1:].Bare()) {
				return true
			}
		case o.is("=") || o.is("?"):
			return c.add(o, flag{value: letters[i+1:]}, i+1 < len(letters))
		case i == 0 && t.lacksDash(string(letters)):
			return false
		case known:
			c.add(o, flag{}, false)
		case letters[i] == 'h' || !c.addForeign(letters[i:i+1], "-"+letters[i:i+1]):
			return false
		}
	}
	return true
}

// lacksDash reports whether git takes a cluster for a mistyped long option, as
// it does -force and -amend.
func (t table) lacksDash(letters string) bool {
	if len(letters) < 3 {
		return false
	}
	for o := range t.options {
		if !o.is("+") && strings.HasPrefix(o.long, letters) {
			return true
		}
	}
	return strings.HasPrefix(letters, "no-")
}
