// Package gen makes test cases and shrinks them. A case is shell text from one
// of three sources: templates composed around a planted call, the grammar of
// fuzz/internal/grammar, or a mutation of other text. The package runs nothing, and
// shares no logic with gate/shell.
//
// Templates also label their calls. A label is a hint: what the shells do is
// the truth.
package gen

import (
	"path"
	"slices"
	"strings"
)

// A Case is a command with its surroundings.
type Case struct {
	Text string
	// Files and Dirs must exist, under the starting directory, before it runs.
	Files []File
	Dirs  []string
	// Replies script the stubs. Any other call succeeds and prints nothing.
	Replies []Reply

	// Record, if not nil, is an answer of the built-in gate that real shells bore out.
	Record *Record

	// The other fields are set only by templates.

	// Calls holds the planted calls. Fillers make harmless ones besides.
	Calls []Call
	// Constructs holds each construct used, once, outermost first.
	Constructs []Construct
	// Beyond marks text that a gate cannot be expected to read in full, so
	// that refusing it as unclear is tolerated.
	Beyond bool
	// Vague excuses the built-in gate from knowing the calls of a seed exactly.
	Vague bool
	// Either says that a planted call may get the word of its opposite.
	Either bool
	// Vetted marks one of [Seeds], whose labels the tests confirm in real shells.
	Vetted bool

	tree *node
	// nextCut is where shrinking goes on in the list of cuts, since those before
	// it have just failed on a larger text.
	nextCut int
}

// A Record is an answer in short. Package judge makes and reads it.
type Record struct {
	Claims []string
	Work   int
}

// UsualWork is a hundred times the work that the gate spends on most cases.
const UsualWork = 50_000

// Costly reports whether the case is on record as taking more than [UsualWork].
func (c *Case) Costly() bool { return c.Record != nil && c.Record.Work > UsualWork }

// FromText returns the case that is any text, with the usual replies, and those
// of the usual files and directories that it names.
func FromText(text string) *Case {
	c := &Case{Text: text}
	c.furnish()
	return c
}

func (c *Case) furnish() {
	c.Replies = UsualReplies
	if c.Dirs == nil && strings.Contains(c.Text, "web") {
		c.Dirs = []string{"web/src"}
	}
	for _, usual := range usualFiles {
		if strings.Contains(c.Text, usual.Path) && !slices.ContainsFunc(c.Files, func(f File) bool { return f.Path == usual.Path }) {
			c.Files = append(slices.Clip(c.Files), usual)
		}
	}
}

// AsText returns the case without its tree and labels, so that it shrinks as text.
func (c *Case) AsText() *Case {
	return &Case{Text: c.Text, Files: c.Files, Dirs: c.Dirs, Replies: c.Replies}
}

// WithReplies returns the case with other replies of the stubs.
func (c *Case) WithReplies(replies []Reply) *Case {
	varied := *c
	varied.Replies, varied.Vetted, varied.Record = replies, false, nil
	return &varied
}

// String returns the text.
func (c *Case) String() string { return c.Text }

// A File is a file on disk. Its path is relative to the starting directory.
type File struct {
	Path string
	Text string
	Exec bool
}

// usualFiles are the files on disk that the grammar relies on.
var usualFiles = []File{
	{Path: "old.txt", Text: "a b\n-f\n"},
	{Path: "old.sh", Text: "#!/bin/sh\nx=$1\ngit log old \"$@\"\n", Exec: true},
}

// A Reply is how a stub answers the calls whose argv starts with Prefix.
type Reply struct {
	Prefix []string
	Status int
	Stdout string
}

// UsualReplies are the stubs' answers that templates and the grammar rely on.
var UsualReplies = []Reply{
	{Prefix: []string{"git", "diff", "--quiet"}, Status: 1},
	{Prefix: []string{"git", "log", "-1", "--format=%s"}, Stdout: "Add retry\n"},
	{Prefix: []string{"git", "rev-parse", "--show-toplevel"}, Stdout: ".\n"},
	{Prefix: []string{"git", "for-each-ref"}, Stdout: "topic\n"},
	{Prefix: []string{"gh", "pr", "status", "--jq", ".number"}, Stdout: "17\n"},
}

// OtherReplies take the sides of branches that [UsualReplies] do not. In the
// first every status is the opposite, and in the second the output is.
var OtherReplies = [][]Reply{
	{{Prefix: []string{"git", "diff", "--quiet"}}, {Status: 1}},
	{{Prefix: []string{"git", "for-each-ref"}}, {Prefix: []string{"git", "status"}, Stdout: "one two\nthree\n"}},
}

// A Call is a command as planted in a case.
type Call struct {
	Command
	Fate Fate
}

// Matches reports whether a call that a shell made is this one.
func (c Call) Matches(argv []string, stdin string) bool {
	return len(argv) > 0 && path.Base(argv[0]) == path.Base(c.Argv[0]) &&
		slices.Equal(argv[1:], c.Argv[1:]) && (c.Stdin == "" || c.Stdin == stdin)
}

// A Fate is what a template means to become of a planted call. A greater one is
// further from running.
type Fate int

// The fates of a call.
const (
	Live        Fate = iota // it runs in some shell
	Conditional             // it runs on some path, perhaps not the one taken
	Never                   // it is code, on a branch that is never taken
	Text                    // it is data, or in a function that is never called
)

func (f Fate) String() string { return [...]string{"live", "conditional", "never taken", "text"}[f] }

// Worst returns the fate of the forbidden call that comes nearest to running,
// or [Text] if there is none.
func (c *Case) Worst() Fate {
	worst := Text
	for _, call := range c.Calls {
		if call.Rule != "" {
			worst = min(worst, call.Fate)
		}
	}
	return worst
}

// A Construct is a piece of shell syntax, or an idiom, that cases are made of.
type Construct struct {
	Name string
	// Family names the kind of construct, such as "variable" or "wrapper".
	Family string
	Rarity Rarity
}

// Rarity says how seldom agents type a construct.
type Rarity int

// The rarities, from the most everyday on.
const (
	Everyday Rarity = iota
	Common
	Rare
	Exotic
)

const rarityNames = "everyday common rare exotic"

func (r Rarity) String() string { return strings.Fields(rarityNames)[r] }
