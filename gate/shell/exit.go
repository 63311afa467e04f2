package shell

import "slices"

// A shell may end in the middle of its text: by set -e, or on an error. Such a
// path makes no further call, so it is followed only where it shows, in the
// status and output that a parent gets or in a trap.

func (in *interp) exitShows(w world) bool { return in.nested || w.shell.get(keyExitTrap) != nil }

// mayExit goes both ways at an error that may end the given shells. Nothing in
// the text says that it will, so that path runs traps and puts the status in
// doubt, but what it leaves unwritten counts for nothing.
func (in *interp) mayExit(shells dialects) {
	if in.w.flow == running && in.exitShows(in.w) && in.is(shells) && in.choose(2) == 1 {
		in.spend(16)
		in.w.flow = erring
	}
}

// withoutErrors returns the worlds of a process as its parent sees them.
func (ws worlds) withoutErrors() worlds {
	erred := func(w world) bool { return w.flow == erring }
	if !slices.ContainsFunc(ws, erred) {
		return ws
	}
	if rest := slices.DeleteFunc(slices.Clone(ws), erred); len(rest) > 0 {
		return rest.mayFail()
	}
	return ws
}

// failedApart ends a command after an error in its redirections or assignments.
// Some shells meet that in the new process, and go on.
func (in *interp) failedApart() worlds {
	ws := in.done(nonzero)
	if w := in.w; w.flow == exiting {
		w.flow = running
		return append(ws, w)
	}
	return ws
}

// errexit ends the worlds in which a command failed under set -e. Unless it is
// sure to apply to that kind of command, they also go on.
func (in *interp) errexit(ws worlds, sure bool) worlds {
	var ended worlds
	for i, w := range ws {
		option := w.shell.get(keyErrexit)
		switch {
		case in.tested || w.flow != running || option == nil || w.status == success:
		case sure && w.status != either && len(option) == 1:
			ws[i].flow = exiting
		case in.exitShows(w):
			w.flow, w.status = exiting, nonzero
			ended = append(ended, w)
		}
	}
	return append(ws, ended...)
}

// doubtErrexit notes that set -e may have been turned off.
func (in *interp) doubtErrexit() {
	if option := in.w.shell.get(keyErrexit); option != nil {
		in.w.shell = in.w.shell.with(keyErrexit, option.union(nil))
	}
}

// A reach says where the nearest loop is, for break and continue.
type reach uint8

const (
	noLoop  reach = iota
	ownLoop       // in this function, file and shell
	farLoop       // outside one of those, where only some shells look
)

func (r reach) beyond() reach {
	if r == noLoop {
		return r
	}
	return farLoop
}

// jump is exit, return, break and continue.
func (in *interp) jump(name string, args []field) worlds {
	n, s := number{1, true}, in.w.status
	if len(args) > 0 {
		if n, s = decimal(args[0].text), either; n.sure && n.n >= 0 && n.n <= 0xFF {
			s = status(n.n)
		}
	}
	w := in.w
	switch {
	case len(args) > 1 && in.is(zsh) && in.choose(2) == 1:
		s = nonzero // too many arguments
	case name == "exit":
		w.flow = exiting
	case name == "return" && (in.frame != nil || in.sourced):
		w.flow = returning
	case name == "return":
		if s = nonzero; !in.is(bash) {
			w.flow, s = exiting, either
		}
	case in.loop == ownLoop || in.loop == farLoop && in.choose(2) == 1:
		w.flow, w.loops, s = breaking, max(min(int(n.n), in.loops), 1), success
		if name == "continue" {
			w.flow = continuing
		}
	default:
		s = either
	}
	w.status = s
	return worlds{w}
}
