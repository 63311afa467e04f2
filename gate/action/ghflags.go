package action

import (
	"slices"
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// nextCommand takes gh's next command word out of args. gh lets flags come
// first and, not knowing them yet, assumes that each one has a value. An
// unknown word may be empty, so it is passed over.
func nextCommand(args []call.Arg) (name string, rest []call.Arg) {
	for i := 0; i < len(args); i++ {
		switch w := args[i].Word; {
		case w == "--":
			return "", args
		case w == "" || opaque(w) || w == "--help" || w == "--version":
		case !hasPrefix(w, "-"):
			return w.Bare(), slices.Concat(args[:i], args[i+1:])
		case !strings.Contains(string(w), "=") && (hasPrefix(w, "--") || len(w) == 2):
			i++
		}
	}
	return "", args
}

// parseGH reads arguments as gh's commands do. It fails where gh prints its
// usage and stops. A switch whose value is not known has that value kept.
func parseGH(t table, args []call.Arg) (*cmdline, bool) {
	c := &cmdline{rest: args, dashes: -1}
	t += " help"
	c.foreign = emptied(args) != nil
	for len(c.rest) > 0 {
		ok := true
		word, _ := c.next()
		word, isFlag := t.asFlag(word)
		switch {
		case !isFlag:
			c.operands = append(c.operands, word)
			c.vague = c.vague || opaque(word)
		case word == "--":
			c.endOptions()
		case hasPrefix(word, "--"):
			ok = c.ghLong(t, word[2:])
		default:
			ok = c.ghCluster(t, word[1:])
		}
		if !ok {
			return nil, false
		}
	}
	return c, !c.on("help")
}

func (c *cmdline) ghLong(t table, word call.Word) (ok bool) {
	name, value, attached := cut(word, "=")
	o, known := t.find(name.Bare(), true)
	switch {
	case !known:
		return c.addForeign(name, "--"+word)
	case !attached && !name.Known() && o.is("="):
		value, attached = call.Unknown, true
	}
	return c.addGH(o, value, attached)
}

func (c *cmdline) ghCluster(t table, letters call.Word) (ok bool) {
	for ; letters != ""; letters = letters[1:] {
		o, known := t.find(string(letters[:1]), false)
		rest := letters[1:]
		equals := len(rest) > 1 && rest[0] == '='
		switch {
		case !known:
			ok = letters[0] != 'h' && c.addForeign(letters[:1], "-"+letters[:1])
			// A hole may be empty, and then the letters go on.
			if !ok || equals || !letters[:1].Known() && !t.startsCluster(rest) {
				return ok
			}
		case equals:
			return c.addGH(o, rest[1:], true)
		case o.is("="):
			return c.addGH(o, rest, rest != "")
		default:
			c.addGH(o, "", false)
		}
	}
	return true
}

// startsCluster reports whether text starts with an option's letter.
func (t table) startsCluster(text call.Word) bool {
	return text != "" && t.hasLetters(string(text[:1]))
}

func (c *cmdline) addGH(o option, value call.Word, attached bool) (ok bool) {
	if o.is("=") || !attached || !value.Known() {
		return c.add(o, flag{value: value}, attached)
	}
	on, err := strconv.ParseBool(string(value))
	return err == nil && c.add(o, flag{off: !on}, true)
}

// A truth is the state of a switch.
type truth int

const (
	no truth = iota
	maybe
	yes
)

// truth returns the highest state of the named switches.
func (c *cmdline) truth(names ...string) truth {
	t := no
	for _, name := range names {
		if c.on(name) && c.value(name).Known() {
			return yes
		} else if c.on(name) {
			t = maybe
		}
	}
	return t
}
