// Package call describes one run of a program, as far as it can be known
// beforehand. It is what gate/shell produces and gate/action reads, and it
// imports only gate/quote of this module.
package call

import "strings"

// An Arg is one element of a call's argument vector.
type Arg struct {
	Word
	// Spread marks a word whose holes the shell splits, as in an unquoted
	// $(...). It stands for any number of arguments, none included.
	Spread bool
	// Pattern is set if the word is an unquoted glob or holds one of its
	// matches, as "$f" does after "for f in *". It is in the shell's syntax, with a backslash before each quoted
	// wildcard, and may have holes. Word then has a hole for each wildcard.
	Pattern Word
}

// A Write is a file that a redirection opens for writing.
type Write struct {
	// Path is clean and absolute where it is known.
	Path Word
	// Pattern is Path as an [Arg.Pattern], if the target is an unquoted glob.
	// Some shells then open the files that match.
	Pattern Word
	// Append is false if the file is truncated.
	Append bool
	// Text is what the redirected command writes, or [Unknown].
	Text Word
	// Guess and Script are as in a [Call].
	Guess  bool
	Script string
}

// A Var is a change that the command makes to the environment it inherits.
type Var struct {
	Name  string
	Value Word
	Unset bool
}

// A Call is one run of a program.
type Call struct {
	// Args is never empty; Args[0] names the program as it was typed.
	Args []Arg
	// Dir is the working directory: a clean absolute path where it is known.
	Dir Word
	// Env holds each variable that the command exports or unsets, once.
	Env []Var
	// Stdin is [Unknown] unless the command itself supplies the input.
	Stdin Word
	// File returns what the call would read from a path, relative to Dir: a
	// file that the command wrote earlier, a process substitution, /dev/stdin
	// or a file on disk. It returns [Unknown] where it cannot tell.
	File func(path Word) Word
	// Guess marks a call that is made only if an unknown program turns out to
	// run its arguments, as in "$runner" git push, or if a form that is not
	// modelled exactly does other than expected.
	Guess bool
	// Derived marks a Guess that repeats the call before it, with unknown text
	// replaced by text that it may come from, as in "echo -f; git push $_".
	Derived bool
	// Vague marks a Guess that only says which parts of another call are not
	// certain. Nothing suggests other text for them, so only its known words can
	// break a rule.
	Vague bool
	// Script is the file on disk that makes the call, or "" if the command's
	// own text does.
	Script string
	// Branch is the innermost part of the command that holds the call and may
	// be skipped, or is tested. It is nil if there is none.
	Branch *Branch
}

// Literal returns the arguments of a call whose every word is known.
func Literal(argv ...string) []Arg {
	args := make([]Arg, len(argv))
	for i, s := range argv {
		args[i].Word = Word(s)
	}
	return args
}

// Program returns the program's name without its directory, or "" if the name
// is not known.
func (c Call) Program() string {
	name := c.Args[0].Word
	name = name[strings.LastIndexByte(string(name), '/')+1:]
	if !name.Known() {
		return ""
	}
	return string(name)
}

// Lookup returns the command's change to a variable, if it makes one.
func (c Call) Lookup(name string) (Var, bool) {
	for _, v := range c.Env {
		if v.Name == name {
			return v, true
		}
	}
	return Var{}, false
}
