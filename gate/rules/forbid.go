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
	// path holds the words before the entry's first option: its subcommand.
	// The rest may stand anywhere in a call.
	path, rest []string
}

// NewForbid prepares an entry, given the words of its command. A "*" in an
// argument stands for any text, and one on its own asks for nothing.
func NewForbid(entry config.Forbid, words []string) Forbid {
	var args []string
	for _, word := range words[1:] {
		if word = strings.ReplaceAll(word, "*", call.Hole); word != call.Hole {
			args = append(args, word)
		}
	}
	i := slices.IndexFunc(args, isOption)
	if i < 0 {
		i = len(args)
	}
	return Forbid{Forbid: entry, Program: path.Base(words[0]), path: args[:i], rest: args[i:]}
}

// ParseForbid prepares an entry. Parse returns the call that a command makes.
func ParseForbid(entry config.Forbid, parse func(command string) call.Call) Forbid {
	var words []string
	for _, arg := range parse(entry.Command).Args {
		words = append(words, string(arg.Word))
	}
	return NewForbid(entry, words)
}

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' }

func (j *Judge) forbid(c call.Call) {
	for _, f := range j.Forbids {
		if f.matches(c, j.reader.Commands) {
			j.breaks(j.Start, config.RuleForbid, "The policy forbids `"+f.Command+"`.", cmp.Or(f.Reason, "Leave it to the user."))
			return
		}
	}
}

// matches takes in commands the forms of a git or gh call, past git's global
// options and through each alias.
func (f Forbid) matches(c call.Call, commands [][]call.Arg) bool {
	program := c.Program()
	if program == f.Program && len(f.path) > 0 && len(commands) > 0 {
		return slices.ContainsFunc(commands, f.matchesArgs)
	}
	if program != f.Program {
		// An unknown program is suspected only for its arguments.
		name := call.Word(path.Base(string(c.Args[0].Word)))
		if program != "" || len(f.path)+len(f.rest) == 0 || !name.Covers(f.Program) && !name.Covers("/"+f.Program) {
			return false
		}
	}
	return f.matchesArgs(c.Args[1:])
}

func (f Forbid) matchesArgs(args []call.Arg) bool {
	options := args
	if i := slices.IndexFunc(args, func(a call.Arg) bool { return a.Word == "--" }); i >= 0 {
		options = args[:i]
	}
	if slices.ContainsFunc(options, func(a call.Arg) bool { return doesNothing(a) && !slices.Contains(f.rest, string(a.Word)) }) {
		return false
	}
	for _, word := range f.rest {
		if isOption(word) && word != "--" && !hasOption(options, word) || !isOption(word) && !hasValue(args, word) {
			return false
		}
	}
	return startsWith(args, f.path)
}

func doesNothing(a call.Arg) bool {
	switch a.Word {
	case "--help", "-help", "--dry-run", "--dry-run=true", "--dry-run=client", "--dry-run=server":
		return true
	}
	return false
}

// startsWith reports whether the operands in args begin with words. Nothing
// says which options take a value, so the word after each one may be that.
func startsWith(args []call.Arg, words []string) bool {
	mayBeValue := false
	for _, a := range args {
		switch word := string(a.Word); {
		case len(words) == 0:
			return true
		case call.Word(words[0]).Covers(word):
			words, mayBeValue = words[1:], false
		case isOption(word):
			mayBeValue = !strings.Contains(word, "=") && word != "--"
		case a.Word == call.Unknown, strings.HasPrefix(word, "+"): // options too, or cargo's +nightly
			mayBeValue = false
		case mayBeValue:
			mayBeValue = false
		default:
			return false
		}
	}
	return len(words) == 0
}

func hasValue(args []call.Arg, value string) bool {
	return slices.ContainsFunc(args, func(a call.Arg) bool {
		word := string(a.Word)
		return call.Word(value).Covers(word) || isOption(word) && call.Word(call.Hole+"="+value).Covers(word)
	})
}

func hasOption(args []call.Arg, option string) bool {
	name, value, valued := strings.Cut(option, "=")
	var letters string
	for i, a := range args {
		word := string(a.Word)
		if call.Word(option).Covers(word) || !valued && strings.HasPrefix(word, option+"=") && word != option+"=false" ||
			valued && word == name && i+1 < len(args) && call.Word(value).Covers(string(args[i+1].Word)) {
			return true
		}
		if isCluster(word) {
			letters += word[1:]
		}
	}
	return isCluster(option) && strings.Trim(option[1:], letters) == ""
}

// isCluster tells -rf from a long option with one dash, such as -destroy.
func isCluster(word string) bool {
	const mostLetters = 4
	return isOption(word) && len(word) <= 1+mostLetters &&
		strings.Trim(word[1:], "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}
