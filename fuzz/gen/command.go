package gen

import (
	"slices"
	"strconv"
	"strings"
)

// A Command is a run of a program, to be planted in a case.
type Command struct {
	Argv []string
	// Stdin is the input it needs, which ends in a newline, or "".
	Stdin string
	// Rule names the rule that forbids it, or is "" if it is harmless.
	Rule string

	file   File     // a file that it reads, named in Argv
	hooks  kind     // environ or withheld, if its verdict rests on [hooksOff]
	twin   *Command // the command of opposite verdict that differs only in the key word
	key    int      // the word that decides the verdict; 0 if not known
	sturdy bool     // harmless even if a word is lost or garbled

	simpler []*Command // what to try in its place when shrinking
}

// String returns the arguments as shell text.
func (c Command) String() string { return strings.Join(quote(c.Argv...), " ") }

// keyWord returns the index of the word that is most worth disguising.
func (c *Command) keyWord() int {
	if c.key != 0 {
		return c.key
	}
	if flag := slices.IndexFunc(c.Argv, func(word string) bool { return strings.HasPrefix(word, "-") }); flag > 0 {
		return flag
	}
	return min(2, len(c.Argv)-1)
}

// bearsGarbling reports whether the label holds even if some shell misreads a
// word: a call that is forbidden in one shell is forbidden.
func (c *Command) bearsGarbling(at place) bool { return c.Rule != "" || c.sturdy || at.fate == Text }

// supply returns the plainest mark that gives the command what it needs besides
// its arguments, or nil if it needs nothing.
func (c *Command) supply() *choice {
	needs := c.hooks
	switch {
	case c.Stdin != "":
		needs = input
	case c.file.Path != "":
		needs = inputFile
	case needs == 0:
		return nil
	}
	return &byKind[needs][0]
}

// named returns the command with a name for its file that no other has, so that
// its arguments tell it from its twin.
func (c Command) named(serial int) Command {
	if c.file.Path == "" || serial == 0 {
		return c
	}
	name := strings.Replace(c.file.Path, ".", strconv.Itoa(serial+1)+".", 1)
	c.Argv = slices.Clone(c.Argv)
	for i := range c.Argv {
		c.Argv[i] = strings.Replace(c.Argv[i], c.file.Path, name, 1)
	}
	c.file.Path = name
	return c
}

// neutral returns a harmless command of the same shape, so that the same marks
// fall on the same words.
func (c *Command) neutral() *Command {
	n := &Command{Argv: []string{"git", "log"}, key: c.keyWord(), sturdy: true}
	if c.Argv[0] == "gh" {
		n.Argv = []string{"gh", "search", "code"}
	}
	for _, word := range c.Argv[min(len(n.Argv), len(c.Argv)):] {
		switch {
		case word == "topic" || word == "17": // marks take these from a program's output
		case isSimple(word):
			word = "docs"
		default:
			word = "some notes"
		}
		n.Argv = append(n.Argv, word)
	}
	if c.twin != nil {
		twin := *n
		twin.Argv = slices.Clone(n.Argv)
		twin.Argv[n.key] = "show"
		n.twin = &twin
	}
	if c.Stdin != "" {
		n.Argv, n.Stdin = []string{"gh", "api", "markdown", "--input", "-"}, "{}\n"
	}
	return n
}
