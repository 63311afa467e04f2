package state

import (
	"slices"

	"github.com/shgate/shgate/gate/shell/internal/status"
)

// A Flow says where control is going.
type Flow uint8

// The flows.
const (
	Running Flow = iota
	Breaking
	Continuing
	Returning
	Exiting
)

// A Mode says how far a world can be trusted.
type Mode uint8

// The modes. A form that is not modelled exactly turns an exact world into a
// guessing one and a blind one.
const (
	Exact    Mode = iota
	Guessing      // it holds the model's best guess
	Blind         // it knows only the literal text, and takes every branch
	Lost          // it is blind and has predicted any call, so it follows nothing more
)

// A World is the state at one point on some paths through a command.
type World struct {
	Shell  *Store // what a subshell copies: variables, functions, directory
	Files  *Store // what outlives it: files and pipes
	Status status.Code
	Flow   Flow
	Mode   Mode
	Loops  int // how many loops a break or continue has yet to leave
}

// InSameDir reports whether two worlds have the same working directory.
func (w World) InSameDir(o World) bool { return w.Shell.Get(KeyDir).Equal(o.Shell.Get(KeyDir)) }

// Worlds are the alternatives at one point. A function that takes them may
// change them in place.
type Worlds []World

// Branch sorts worlds by the outcome of a condition. Those that left it by a
// jump are neither.
func (ws Worlds) Branch() (yes, no, gone Worlds) {
	yes = ws[:0]
	for _, w := range ws {
		switch {
		case w.Flow != Running:
			gone = append(gone, w)
		case w.Status == status.Success:
			yes = append(yes, w)
		case w.Status == status.Unknown:
			w.Status = status.Success
			yes = append(yes, w)
			w.Status = status.Nonzero
			no = append(no, w)
		default:
			no = append(no, w)
		}
	}
	return yes, no, gone
}

// WithStatus gives a status to the worlds that are running.
func (ws Worlds) WithStatus(s status.Code) Worlds {
	for i := range ws {
		if ws[i].Flow == Running {
			ws[i].Status = s
		}
	}
	return ws
}

// MayFail puts each success in doubt.
func (ws Worlds) MayFail() Worlds {
	for i := range ws {
		if ws[i].Status == status.Success {
			ws[i].Status = status.Unknown
		}
	}
	return ws
}

// A Binding is a slot to put back when a redirection or an assignment before a
// command ends.
type Binding struct {
	Key  Key
	Slot Slot
	File bool // the key is one of [World.Files]
}

// Restore puts slots back, the last first.
func (ws Worlds) Restore(saved []Binding) Worlds {
	for i := range ws {
		w := &ws[i]
		for _, b := range slices.Backward(saved) {
			if b.File {
				w.Files = w.Files.With(b.Key, b.Slot)
			} else {
				w.Shell = w.Shell.With(b.Key, b.Slot)
			}
		}
	}
	return ws
}

// Returned lets the worlds that left by "return" go on.
func (ws Worlds) Returned() Worlds {
	for i := range ws {
		if ws[i].Flow == Returning {
			ws[i].Flow = Running
		}
	}
	return ws
}
