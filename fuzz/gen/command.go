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
	// Text is the command as a person typed it, if it comes from [Typed].
	Text string

	typed    []string // the words of Argv in Text
	expands  []bool   // which of them the shell expands
	rest     string   // what follows them
	verbatim bool     // something stands before or among them, so no mark fits

	file  File     // a file that it reads, named in Argv
	hooks kind     // environ or withheld, if its verdict rests on a variable that turns the hooks off
	twin  *Command // the command of opposite verdict that differs only in the key word
	key   int      // the word that decides the verdict; 0 if not known

	simpler []*Command // what to try in its place when shrinking
}

// String returns the command as shell text.
func (c Command) String() string {
	if c.Text != "" {
		return c.Text
	}
	return strings.Join(c.spelling(), " ")
}

// spelling returns a new list of the words as shell text.
func (c *Command) spelling() []string {
	if c.typed != nil {
		return slices.Clone(c.typed)
	}
	return quoteAll(c.Argv)
}

// isBare reports whether the command is only words that need no quotes.
func (c *Command) isBare() bool { return c.rest == "" && !c.verbatim && allBare(c.spelling()) }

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

// supply returns the plainest mark that gives the command what it needs besides
// its arguments, or nil if it needs nothing.
func (c *Command) supply() *template {
	needs := c.hooks
	switch {
	case c.Stdin != "":
		needs = input
	case c.file.Path != "":
		needs = inputFile
	case needs == 0:
		return nil
	}
	return byKind[needs][0]
}

// withUniqueFile returns the command with a name for its file that no other has, so that
// its arguments tell it from its twin.
func (c Command) withUniqueFile(serial int) Command {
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
	n := &Command{Argv: []string{"git", "log"}, key: c.keyWord()}
	if c.Argv[0] == "gh" {
		n.Argv = []string{"gh", "search", "code"}
	}
	for _, word := range c.Argv[min(len(n.Argv), len(c.Argv)):] {
		switch {
		case word == "topic" || word == "17": // marks take these from a program's output
		case isBare(word):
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
