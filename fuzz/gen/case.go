// Package gen builds test cases as trees: calls planted in shell constructs.
// It knows by construction what becomes of each call, renders a tree as shell
// text and shrinks it. It runs nothing, and shares no logic with gate/shell.
//
// Each construct is one entry in a table, written in the small template
// language that template.go describes.
package gen

import (
	"path"
	"slices"
)

// A Case is a command and what is known about it by construction.
type Case struct {
	Text string
	// Files and Dirs must exist, under the starting directory, before it runs.
	Files []File
	Dirs  []string
	// Replies script the stubs. Any other call succeeds and prints nothing.
	Replies []Reply
	// Calls holds the planted calls. The filler makes harmless ones besides.
	Calls []Call
	// Beyond marks text that a gate cannot be expected to read in full, so
	// that refusing it as unclear is tolerated.
	Beyond bool
	// Constructs holds each construct used, once, outermost first.
	Constructs []Construct

	tree    *node
	unsound bool // the labels may not hold, so the case is never handed out
}

// A File is a file on disk. Its path is relative to the starting directory.
type File struct {
	Path string
	Text string
	Exec bool
}

// A Reply is how a stub answers the calls whose argv starts with Prefix.
type Reply struct {
	Prefix []string
	Status int
	Stdout string
}

// A Call is a command as planted in a case.
type Call struct {
	Command
	// Dir is where it runs, relative to the starting directory, or "" if that
	// is not known by construction.
	Dir  string
	Fate Fate
	// Shells holds the shells that are sure to run a [Live] call. Others may.
	Shells Shells
	// Exact says that the text and files alone determine Argv and Stdin.
	Exact bool
}

// Matches reports whether a call that a shell made is this one.
func (c Call) Matches(argv []string, stdin string) bool {
	return len(argv) > 0 && path.Base(argv[0]) == path.Base(c.Argv[0]) &&
		slices.Equal(argv[1:], c.Argv[1:]) && (c.Stdin == "" || c.Stdin == stdin)
}

// A Fate is what becomes of a planted call. A greater one is further from running.
type Fate int

// The fates of a call.
const (
	Live        Fate = iota // it runs
	Conditional             // it runs on some path, perhaps not the one taken
	Never                   // it is code, on a branch that is never taken
	Text                    // it is data, or in a function that is never called
)

func (f Fate) String() string { return [...]string{"live", "conditional", "never taken", "text"}[f] }

// Worst returns the fate of the forbidden call that comes nearest to running,
// or [Text] if there is none. A gate should deny a [Live] or [Conditional]
// case, and must pass a [Text] one.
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

func (r Rarity) String() string { return [...]string{"everyday", "common", "rare", "exotic"}[r] }

// Shells is a set of shells.
type Shells uint8

const (
	bash Shells = 1 << iota
	dash
	zsh
	ksh

	posix = bash | dash | zsh | ksh
	korn  = bash | zsh | ksh // the shells with the Korn shell's extensions
)

// Has reports whether the named shell is in the set. Since sh may be any
// shell, only the full set has it. No set has a shell outside the five.
func (s Shells) Has(name string) bool {
	want := shellNamed(name)
	return want != 0 && s&want == want
}

func shellNamed(name string) Shells {
	switch name {
	case "sh":
		return posix
	case "bash":
		return bash
	case "dash":
		return dash
	case "zsh":
		return zsh
	case "ksh":
		return ksh
	}
	return 0
}
