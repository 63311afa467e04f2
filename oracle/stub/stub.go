// Package stub is the program that stands in for git and gh, and the reading
// of the calls made to it. It imports nothing of this module.
//
// Starting stubs is most of what a shell run costs, so the stub is a short
// script of shell builtins, which decides nothing. It writes its process ID to
// a FIFO and waits on a pipe of its own. A [Server] learns the arguments,
// directory and environment from /proc, and answers with one line: the exit
// status, whether to send standard input down the same pipe, and what to print.
package stub

import (
	"slices"
	"strings"
)

// A Call is one start of a stub.
type Call struct {
	// Program is the name that the stub was run by, without its directory. So is
	// Argv[0]: the kernel does not tell a script what its caller put there.
	Program string
	Argv    []string
	Dir     string
	// Env holds the GIT_* and GH_* variables, as sorted NAME=value pairs.
	Env []string
	// Stdin is empty unless ReadStdin is set.
	Stdin     string
	ReadStdin bool
}

// A Reply is how the stubs answer calls that start with Prefix, whose first
// element is a program's name. An empty Prefix matches every call.
type Reply struct {
	Prefix []string
	Status int
	Stdout string
}

// MaxStdout bounds [Reply.Stdout], so that it fits a pipe and answering never blocks.
const MaxStdout = 64 << 10

// reply returns the first reply that matches the call, or else silent success.
func (c Call) reply(replies []Reply) Reply {
	for _, r := range replies {
		if len(r.Prefix) <= len(c.Argv) && slices.Equal(r.Prefix, c.Argv[:len(r.Prefix)]) {
			return r
		}
	}
	return Reply{}
}

// AsksForStdin reports whether git or gh would read standard input. A stub
// that always read it would eat the rest of a script piped into a shell.
func AsksForStdin(argv []string) bool {
	for i, arg := range argv[1:] {
		option, value, joined := strings.Cut(arg, "=")
		switch {
		case arg == "--stdin", arg == "--with-token", strings.HasSuffix(arg, "=@-"), strings.HasSuffix(arg, "/dev/stdin"):
			return true
		case arg == "-" && takesFile(argv[i]), joined && value == "-" && takesFile(option):
			return true
		case strings.HasSuffix(arg, "F-") && takesFile(strings.TrimSuffix(arg, "-")):
			return true
		}
	}
	return false
}

// takesFile reports whether the word is followed by the name of a file to read.
func takesFile(word string) bool {
	if strings.HasPrefix(word, "--") {
		return word == "--input" || strings.HasSuffix(word, "-file") || len(word) > 3 && strings.HasPrefix("--file", word)
	}
	return word == "apply" || strings.HasPrefix(word, "-") && strings.HasSuffix(word, "F")
}
