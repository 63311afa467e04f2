package state

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/shell/internal/hole"
)

// A Value is the immutable content of one piece of state. Nil is state that the
// command has not touched.
type Value interface {
	// equal is asked only about values that are not identical.
	equal(Value) bool
	// size orders the values of a slot that holds too many.
	size() int
	// widened returns a value of the same kind of which nothing is known, or
	// nil if there is no such thing.
	widened() Value
}

// atom is embedded by the values that are equal only if identical, and are never widened.
type atom struct{}

func (atom) equal(Value) bool { return false }
func (atom) size() int        { return 0 }
func (atom) widened() Value   { return nil }

// A Flag is an option that is on.
type Flag struct{ atom }

// A Directory is one that the command has made.
type Directory struct{ atom }

// A Function is a shell function. ID stands for its definition.
type Function struct {
	atom
	ID       int
	Exported bool
}

// An Epoch counts the texts that ran unread, and so may have changed any variable.
type Epoch struct {
	atom
	N int
}

// A WorkDir is a working directory.
type WorkDir string

func (WorkDir) equal(Value) bool { return false }
func (d WorkDir) size() int      { return len(d) }
func (WorkDir) widened() Value   { return WorkDir(hole.Unknown) }

// A DirStack holds the directories that pushd has left, the latest last.
type DirStack struct{ Dirs []string }

func (d *DirStack) equal(v Value) bool {
	o, ok := v.(*DirStack)
	return ok && slices.Equal(d.Dirs, o.Dirs)
}
func (d *DirStack) size() int    { return len(d.Dirs) }
func (*DirStack) widened() Value { return &DirStack{[]string{hole.Unknown}} }

// A Descriptor names the file or pipe that a file descriptor is open on. Where
// zsh writes to several, a NUL divides their names.
type Descriptor string

func (Descriptor) equal(Value) bool { return false }
func (d Descriptor) size() int      { return len(d) }
func (Descriptor) widened() Value   { return Descriptor(hole.Unknown) }

// Traps holds shell text that runs later.
type Traps struct{ Actions []string }

func (t *Traps) equal(v Value) bool {
	o, ok := v.(*Traps)
	return ok && slices.Equal(t.Actions, o.Actions)
}
func (t *Traps) size() int    { return len(t.Actions) }
func (*Traps) widened() Value { return &Traps{[]string{hole.Unknown}} }

// An Alias is a definition or a removal. Shells expand aliases as they read, so
// it shows only in the lines read after Line; the others see Prev.
type Alias struct {
	Text    string
	Removed bool
	Line    int
	Prev    *Alias
}

func (a *Alias) equal(v Value) bool {
	o, ok := v.(*Alias)
	return ok && *a == *o
}
func (a *Alias) size() int    { return len(a.Text) }
func (*Alias) widened() Value { return &Alias{Text: hole.Unknown} }

// A File is the text of a file or pipe that the command has written.
type File struct {
	Text string
	Prev *File // what it held before Text was appended
}

// Files with no text, and with any.
var (
	EmptyFile   = &File{}
	UnknownFile = &File{Text: hole.Unknown}
)

func (f *File) equal(v Value) bool {
	o, ok := v.(*File)
	return ok && *f == *o
}

func (f *File) size() (n int) {
	for ; f != nil; f = f.Prev {
		n += len(f.Text)
	}
	return n
}

func (*File) widened() Value { return UnknownFile }

// Content returns all that a path holds. A directory holds no text.
func Content(v Value) string {
	f, _ := v.(*File)
	return f.Since(nil)
}

// Since returns the text that a file has gained since it had one of some values.
func (f *File) Since(old Slot) string {
	if f != nil && f.Prev == nil && old == nil {
		return f.Text
	}
	var parts []string
	for ; f != nil && !slices.Contains(old, Value(f)); f = f.Prev {
		parts = append(parts, f.Text)
	}
	slices.Reverse(parts)
	return strings.Join(parts, "")
}
