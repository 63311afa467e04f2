// Package state holds what the analysis knows at one point of a command.
//
// A [World] is the state on some paths: two immutable [Store] trees that map
// each [Key] to a [Slot], the values that it may have. A [Joiner] brings the
// worlds of several paths together, within [Bounds].
package state

import "iter"

// A Key names a piece of state. The first few are fixed; [Keys] hands out the
// rest as a command names variables, functions and files.
type Key uint32

// The fixed keys, each with the type of its values.
const (
	KeyDir        Key = iota + 1 // [WorkDir]
	KeyStdout                    // [Descriptor]
	KeyStdin                     // [Descriptor]
	KeyOldDir                    // [WorkDir]: the one before the last cd
	KeyStderr                    // [Descriptor]
	KeyParams                    // [*Variable], an array
	KeyExitTrap                  // [*Traps]
	KeyOtherTraps                // [*Traps]
	KeyDirStack                  // [*DirStack]
	CleanEnv                     // [Flag]: env -i has emptied the environment

	// The options of set and shopt, from [FirstOption] to [LastOption], are each a [Flag].
	Errexit
	Nounset
	Pipefail
	Noglob
	Allexport
	ExpandAliases
	WordSplit
	Lastpipe
	Nocasematch
	Noclobber

	firstNamed
	FirstOption, LastOption = Errexit, firstNamed - 1
)

// The keys of [World.Files] are counted apart, which keeps both trees shallow.
const (
	KeyEpoch Key = iota + 1 // [Epoch]; it is kept with the files, since it outlives a subshell
	firstPath
)

// A Space is a kind of named state.
type Space uint8

// The spaces, each with the type of its values.
const (
	Variables   Space = iota // [*Variable]
	Functions                // [Function]
	Aliases                  // [*Alias]
	Descriptors              // [Descriptor]
	Paths                    // [*File] or [Directory]
	Shadows                  // see [Local]
)

// A Name is what a key stands for.
type Name struct {
	Space Space
	Text  string
}

// Keys gives each name a key. The zero value is ready to use.
type Keys struct {
	keys         map[Name]Key
	names, paths []Name
}

// Intern returns the key for a name, giving it one if need be.
func (t *Keys) Intern(s Space, text string) Key {
	name := Name{s, text}
	k, ok := t.keys[name]
	if !ok {
		if t.keys == nil {
			t.keys = map[Name]Key{}
		}
		list, first := t.list(s)
		k = first + Key(len(*list))
		t.keys[name], *list = k, append(*list, name)
	}
	return k
}

// list returns the names that are counted with a space, and the key of the first.
func (t *Keys) list(s Space) (*[]Name, Key) {
	if s == Paths {
		return &t.paths, firstPath
	}
	return &t.names, firstNamed
}

// Find returns the key for a name, or 0, under which nothing is stored.
func (t *Keys) Find(s Space, text string) Key { return t.keys[Name{s, text}] }

// Len returns the number of names.
func (t *Keys) Len() int { return len(t.keys) }

// In yields the names of a space with their keys, oldest first.
func (t *Keys) In(s Space) iter.Seq2[string, Key] {
	return func(yield func(string, Key) bool) {
		list, first := t.list(s)
		for i, name := range *list {
			if name.Space == s && !yield(name.Text, first+Key(i)) {
				return
			}
		}
	}
}
