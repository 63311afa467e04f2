// Package shell turns command text into the calls it may make in sh, bash,
// dash, zsh and ksh. It is an abstract interpreter over the mvdan/sh tree: it
// runs nothing, holds no policy, and of this module imports only gate/call
// and gate/quote. docs/analysis.md describes its parts.
package shell

import (
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/parse"
)

// Options describe where a command starts.
type Options struct {
	// Dir is the working directory, absolute.
	Dir call.Word
	// Inherited holds the variables of the starting environment that may be
	// taken as known, such as HOME. All others are unknown.
	Inherited map[string]string
	// Env holds changes to that environment, which every call then carries.
	Env []call.Var
	// Params are the positional parameters, from $1 on.
	Params []call.Arg
	// Parent is the call that hands the text to sh, as git does with a "!"
	// alias. The text sees its input and files. Nil for an agent's command.
	Parent *call.Call
	// Wrappers names more programs that run their arguments.
	Wrappers []string
	// Watch selects the programs whose calls are wanted, by base name. Nil
	// selects all. Calls to unknown programs are always reported.
	Watch func(program string) bool
	// WatchVar selects the exported variables whose every possible value is
	// wanted. Any other is unknown in a call's environment if it has several.
	// Nil selects none.
	WatchVar func(name string) bool
	// Leaf selects the programs whose arguments the caller reads itself, so that
	// no command is looked for among them. Nil selects none.
	Leaf func(program string) bool
	// NoFile selects the words that name no file though they hold a wildcard,
	// and so stay as typed. Nil selects none.
	NoFile func(word string) bool
	// Resolver answers questions about the machine. Nil answers none.
	Resolver Resolver
	// Budget is shared by all the texts of one command. Nil is a fresh one.
	Budget *Budget
	// EveryShell reads the text once for each shell, even where they are known
	// to agree. It must change no call; the fuzzer checks that.
	EveryShell bool
}

// A Resolver gives read-only answers about the machine. Paths are absolute.
type Resolver interface {
	// ReadFile returns the text of a regular file of at most [MaxText] bytes.
	ReadFile(path string) (text string, ok bool)
	// ReadStart returns at most the first n bytes of a regular file of any size.
	ReadStart(path string, n int) (text string, ok bool)
	// IsDir reports whether path is a directory now.
	IsDir(path string) bool
	// Output returns what a watched call would print, such as git rev-parse,
	// if it succeeds. It is asked only where the output is used. Earlier holds
	// the calls that may come first, and so may change the answer.
	Output(c call.Call, earlier []call.Call) (text string, ok bool)
}

// A Result is what a command may do.
type Result struct {
	// Readings holds the calls in the order they may be made: first as bash
	// reads the command, then as each shell does that reads it otherwise.
	Readings [][]call.Call
	// Writes holds each file that a redirection may open for writing, in any
	// shell. Devices such as /dev/null are left out.
	Writes []call.Write
	// Unread holds the text whose calls may be missing from Readings.
	Unread []Unread
	// UnreadOnDisk holds such text from scripts on disk.
	UnreadOnDisk []Unread
	// OpenShell reports whether the command may start a shell that reads its
	// commands from the inherited standard input.
	OpenShell bool
	// Inexact is "" if Readings holds just the calls that the shells make, with
	// every word known. Otherwise it gives the first reason why it may not.
	Inexact string
}

// Unread is text that the parser rejects or misreads, or that is past a limit.
type Unread struct {
	Text string
	Why  string
}

// Limits of the analysis. Text past one is [Unread].
const (
	MaxText    = parse.MaxText    // bytes of a command or script: 1 MiB and room to spare
	MaxNesting = parse.MaxNesting // levels of nested constructs that are always followed
)

// A Budget bounds the work spent on one command. The zero value is full.
type Budget struct{ spent, ceiling int }

// Spent returns the work done so far, which is the same on every machine.
func (b *Budget) Spent() int { return b.spent }
